// Turns this page into another by changing only what differs, so that the focus, the scroll and what is being typed
// all stay. The server renders every page whole; there are no templates here.

const keyOf = (node) => node.getAttribute?.("id") ?? (node.control ? `${node.control.name}=${node.control.value}` : node.nodeName);
const holdsFocus = (node) => node.contains(document.activeElement);

function copyState(old, fresh) {
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (old.type === "checkbox") old.checked = old.name ? fresh.checked : old.checked;
  else if (old.nodeName === "INPUT" && !holdsFocus(old)) old.value = fresh.value;
}

// No node is ever moved, as that would take the focus from it.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  copyState(old, fresh);
  let next = old.firstChild;
  for (const [child, key] of [...fresh.childNodes].map((child) => [child, keyOf(child)])) {
    let twin = next;
    while (twin && keyOf(twin) !== key) twin = holdsFocus(twin) || key === "#text" ? null : twin.nextSibling;
    if (!twin) {
      old.insertBefore(document.importNode(child, true), next);
      continue;
    }
    while (next !== twin) next = removed(next);
    next = twin.nextSibling;
    morph(twin, child);
  }
  while (next) next = removed(next);
}

function removed(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

// What was just used stays under the pointer, even if the groups above it shrink.
function replaceWith(page) {
  const focused = document.activeElement, top = focused.getBoundingClientRect().top;
  document.title = page.title;
  morph(document.body, page.body);
  if (!focused.isConnected) return document.getElementById("results")?.focus({ preventScroll: true });
  const sheet = focused.closest("#show-filters:checked ~ form .groups");
  if (focused !== document.body) (sheet ?? window).scrollBy(0, focused.getBoundingClientRect().top - top);
}

const addressOf = (url) => url.pathname + url.search;
let shown = addressOf(location), pending, lastUsed;

// A later call ends an earlier one. Typing or dragging in one input makes one step of the history.
export async function show(url, { pause = 0, returning = false, prepare }) {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  const address = addressOf(url), used = pause > 0 ? document.activeElement : null;
  document.documentElement.ariaBusy = true;
  try {
    await new Promise((resume) => setTimeout(resume, pause));
    if (address === shown) return;
    const reply = await fetch(address, { signal });
    if (!reply.ok) throw new Error(reply.statusText);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (returning) document.activeElement.blur();
    else history[used && used === lastUsed ? "replaceState" : "pushState"](null, "", address);
    [shown, lastUsed] = [address, used];
    prepare(page);
    replaceWith(page);
  } catch {
    if (!signal.aborted) location.assign(address); // the browser shows what went wrong
  } finally {
    if (!signal.aborted) document.documentElement.ariaBusy = null;
  }
}
