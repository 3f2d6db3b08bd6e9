// Conveniences only: every page works without this file.
"use strict";

const form = document.getElementById("filter");
const isWide = matchMedia("(min-width: 801px)");

// Blank inputs are left out, so that the URL is a short one to share.
function send() {
  const filled = [...new FormData(form)].filter(([, value]) => value !== "");
  location.search = new URLSearchParams(filled);
}

// A handle writes to its number input, and leaves that blank at its own end of the track.
function connect(handle, other) {
  const end = handle.dataset.for;
  const input = form.elements.namedItem(end);
  handle.addEventListener("input", () => {
    handle.value = (end === "min" ? Math.min : Math.max)(handle.value, other.value);
    input.value = handle.value === handle[end] ? "" : handle.value;
  });
}

if (form) {
  form.classList.add("live");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
  // On a phone the filters hide the products, so there they wait for the button.
  form.addEventListener("change", () => isWide.matches && send());
  // After "back", the inputs must say what the page shows, and not what was clicked to leave it.
  addEventListener("pageshow", () => form.reset());

  const handles = form.querySelector(".handles");
  if (handles) {
    const [low, high] = handles.children;
    connect(low, high);
    connect(high, low);
    handles.hidden = false;
  }
}
