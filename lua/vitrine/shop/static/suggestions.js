// The list under the search box. The focus stays in the box, and the arrow keys move a highlight through the list.
const PAUSE = 80;

const form = document.getElementById("search"), list = document.getElementById("suggestions");
const box = form?.elements.q;
let pending;

function highlight(option) {
  for (const other of list.children) other.ariaSelected = other === option;
  if (option) box.setAttribute("aria-activedescendant", option.id);
  else box.removeAttribute("aria-activedescendant");
}

function fill(html) {
  pending?.abort();
  list.innerHTML = html;
  list.hidden = !list.firstElementChild;
  box.ariaExpanded = !list.hidden;
  highlight(null);
}

async function suggest() {
  if (!box.value.trim()) return fill("");
  pending?.abort();
  const { signal } = (pending = new AbortController());
  await new Promise((resume) => setTimeout(resume, PAUSE));
  try {
    const reply = await fetch("/suggest?" + new URLSearchParams(new FormData(form)), { signal });
    fill(reply.ok ? await reply.text() : "");
  } catch {
    // A later key ended it, or the network did. The box works without suggestions.
  }
}

function steer(event) {
  const options = [null, ...list.children], current = list.querySelector("[aria-selected=true]");
  const step = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
  if (list.hidden) return;
  if (step) highlight(options[(options.indexOf(current) + step) % options.length]);
  else if (event.key === "Enter" && current) current.click();
  else if (event.key === "Escape") fill("");
  else return;
  event.preventDefault();
}

box?.addEventListener("input", suggest);
box?.addEventListener("keydown", steer);
box?.addEventListener("blur", () => fill(""));
list?.addEventListener("mousedown", (event) => event.preventDefault()); // or the list would close before the click
