// Conveniences only: every page works without the scripts.
import { show } from "./in-place.js";
import "./suggestions.js";

const PAUSE = { checkbox: 0, range: 200, search: 200, number: 500 }; // ms of quiet before the page follows an input

document.documentElement.classList.add("js");

// Blank inputs are left out, so that the URL is a short one to share.
function urlOf(form) {
  const url = new URL(form.getAttribute("action"), location);
  url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
  return url;
}

// Where the handles meet, the one with room to move away lies on top.
function arrangeHandles(page) {
  const handles = page.querySelector(".handles");
  if (!handles) return;
  const low = handles.firstElementChild;
  low.classList.toggle("raised", low.value - low.min > low.max - low.value);
  handles.hidden = false;
}

// A handle stays a step from the other, and writes to its number input: a blank at its own end of the track.
function moveHandle(handle) {
  const [low, high] = handle.parentElement.children, end = handle.dataset.for;
  handle.value = handle === low ? Math.min(low.value, high.value - low.step) : Math.max(high.value, +low.value + +low.step);
  handle.form.elements.namedItem(end).value = handle.value === handle[end] ? "" : handle.value;
  arrangeHandles(document);
}

addEventListener("input", ({ target }) => {
  if (target.form?.getAttribute("id") !== "filter") return;
  if (target.type === "range") moveHandle(target);
  show(urlOf(target.form), { pause: PAUSE[target.type], prepare: arrangeHandles });
});

addEventListener("submit", async (event) => {
  if (event.target.getAttribute("id") !== "filter") return;
  event.preventDefault();
  await show(urlOf(event.target), { prepare: arrangeHandles });
  const toggle = document.getElementById("show-filters");
  if (toggle?.checked && document.activeElement.name !== "find") {
    toggle.checked = false;
    toggle.focus();
  }
});

addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-stay]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const group = link.closest("fieldset"), known = new Set([...group?.elements ?? []].map((input) => input.value));
  link.focus({ preventScroll: true });
  await show(new URL(link.href), { prepare: arrangeHandles });
  // "Show more" hands the focus to the first input that it brought.
  [...group?.elements ?? []].find((input) => !known.has(input.value))?.focus();
});

addEventListener("popstate", () => show(new URL(location), { returning: true, prepare: arrangeHandles }));

arrangeHandles(document);
