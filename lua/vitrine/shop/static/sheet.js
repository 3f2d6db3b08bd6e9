// On a phone the filters cover the page, as a modal dialog. It is no <dialog>, since the same form is the side bar
// of a wide screen, and opens without scripts too.
let isOpen = false;

function arrange() {
  const form = document.getElementById("filter");
  isOpen &&= form !== null;
  if (!form) return;
  [form.role, form.ariaModal] = isOpen ? ["dialog", true] : [null, null];
  for (let inner = form; inner !== document.body; inner = inner.parentElement) {
    for (const other of inner.parentElement.children) other.inert = isOpen && other !== inner;
  }
}

export function setSheet(open) {
  if (open === isOpen) return;
  isOpen = open;
  arrange();
  document.getElementById(open ? "close-sheet" : "open-sheet")?.focus();
}

addEventListener("replaced", arrange);
addEventListener("click", ({ target }) => target.matches("#open-sheet, #close-sheet") && setSheet(!isOpen));
addEventListener("keydown", ({ key }) => key === "Escape" && setSheet(false));
matchMedia("(max-width: 800px)").addEventListener("change", () => setSheet(false));
