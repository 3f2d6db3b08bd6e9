// Conveniences only: every page works without the scripts.
import { rebased, show, wantedUrl } from "./in-place.js";
import { setSheet } from "./sheet.js";
import "./suggestions.js";

const PAUSE = { checkbox: 0, range: 200, search: 200, number: 500 }; // ms of quiet before the page follows an input

// Where the handles meet, the one with room to move away lies on top.
function arrangeHandles() {
  const handles = document.querySelector(".handles");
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
  arrangeHandles();
}

// Blank inputs are left out, so that the URL is a short one to share.
function write(query, { name, value, type, checked }) {
  const others = type === "checkbox" ? query.getAll(name).filter((other) => other !== value) : [];
  query.delete(name);
  for (const kept of (type === "checkbox" ? checked : value !== "") ? [...others, value] : others) query.append(name, kept);
}

function follow(input) {
  const url = wantedUrl(), query = url.searchParams;
  if (input.type === "range") moveHandle(input);
  if (input.closest("#slider")) {
    for (const limit of input.form.querySelectorAll(".ends input")) write(query, limit);
    query.delete("limits"); // they are in the page's currency now
  } else {
    write(query, input);
  }
  query.delete("page");
  query.sort();
  show(url, { anchor: input, pause: PAUSE[input.type] });
}

addEventListener("input", ({ target }) => target.closest("#filter") && follow(target));

addEventListener("submit", async (event) => {
  if (event.target.getAttribute("id") !== "filter") return;
  event.preventDefault();
  const anchor = document.activeElement;
  if (await show(wantedUrl(), { anchor }) && anchor.name !== "find") setSheet(false);
});

// A list's own links are followed in place too: were it left, what is ticked meanwhile would be lost.
addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-stay], body:has(#results) nav a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const group = link.closest("fieldset"), known = new Set([...group?.elements ?? []].map((input) => input.value));
  const stays = link.hasAttribute("data-stay"), url = link.id === "clear" ? new URL(link.href) : rebased(link.href);
  link.focus({ preventScroll: true });
  if (!await show(url, { anchor: stays ? link : null })) return;
  if (!stays) {
    scrollTo(0, 0);
    document.querySelector("h1").focus();
  }
  // "Show more" hands the focus to the first input that it brought.
  [...group?.elements ?? []].find((input) => !known.has(input.value))?.focus();
});

addEventListener("replaced", arrangeHandles);

document.documentElement.classList.add("js");
arrangeHandles();
// What was ticked or typed before this script came.
for (const input of document.querySelectorAll("#filter [name]")) {
  if (input.checked !== input.defaultChecked || input.value !== input.defaultValue) follow(input);
}
