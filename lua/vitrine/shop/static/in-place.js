// Turns this page into another by changing only what differs, so that the focus, the scroll and what is being typed
// all stay. The server renders every page whole; there are no templates here.

const keyOf = (node) => node.getAttribute?.("id") ?? (node.control ? `${node.control.name}=${node.control.value}` : node.nodeName);
const holdsFocus = (node) => node.contains(document.activeElement);

function copyState(old, fresh) {
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (old.type === "checkbox") old.checked = fresh.checked;
  else if (old.nodeName === "INPUT" && !holdsFocus(old)) old.value = fresh.value;
}

// No node is ever moved, as that would take the focus from it.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    // Even the same text, if written again, lays out its fieldset anew, and that ends the drag of a handle in it.
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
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

// What was just used stays under the pointer, though the groups above it shrink. Where there is nothing left to
// scroll, a margin takes their place until the next change.
function holdStill(element, top) {
  const groups = element.closest(".groups"), sheet = element.closest("[role=dialog] .groups");
  const scroller = sheet ?? document.documentElement, drift = () => element.getBoundingClientRect().top - top;
  if (!groups) return scroller.scrollBy(0, drift());
  const end = groups.lastElementChild.style;
  end.marginBottom = `${innerHeight}px`;
  scroller.scrollBy(0, drift());
  end.marginBottom = `${Math.max(0, innerHeight - (scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop))}px`;
  element.closest(".groups > *").style.marginTop = `${Math.max(0, -drift())}px`;
}

function replaceWith(page, anchor) {
  const focused = document.activeElement, top = anchor?.getBoundingClientRect().top;
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  morph(document.body, page.body);
  dispatchEvent(new Event("replaced"));
  if (anchor?.isConnected) holdStill(anchor, top);
  if (!focused.isConnected) document.querySelector("[role=dialog], #results:not([inert])")?.focus({ preventScroll: true });
}

// A crowded page's buttons send the query string in two parts.
function current() {
  const url = new URL(location), parts = url.searchParams.getAll("part");
  if (parts.length > 1) url.search = parts.filter(Boolean).join("&");
  return url;
}

const addressOf = (url) => url.pathname + url.search;
let shown = current(), wanted = shown, pending, lastTyped;

addEventListener("popstate", () => show(current(), { returning: true }));

// The URL of the page that is on its way, or else of this one. Each change starts from it, so none is lost.
export const wantedUrl = () => new URL(wanted);

// Where a link of this page leads once the changes that are on their way are made too.
export function rebased(link) {
  const url = new URL(link), before = shown.searchParams, after = wanted.searchParams;
  if (url.pathname === shown.pathname) url.pathname = wanted.pathname;
  for (const name of new Set([...before.keys(), ...after.keys()])) {
    const [old, fresh, linked] = [before, after, url.searchParams].map((query) => query.getAll(name));
    if (String(old) === String(fresh)) continue;
    const own = linked.filter((value) => !old.includes(value));
    const kept = fresh.filter((value) => linked.includes(value) || !old.includes(value));
    url.searchParams.delete(name);
    for (const value of own.length ? own : kept) url.searchParams.append(name, value);
  }
  return url;
}

// A later call ends an earlier one; it tells whether this one got through. `anchor` is the element to hold still.
// Typing or dragging in one input makes one step of the history.
export async function show(url, { anchor, pause = 0, returning = false }) {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  const address = addressOf((wanted = url)), typed = pause > 0 ? anchor : null;
  document.documentElement.ariaBusy = true;
  try {
    await new Promise((resume) => setTimeout(resume, pause));
    if (address === addressOf(shown)) return !signal.aborted;
    const reply = await fetch(address, { signal });
    if (!reply.ok || reply.redirected) throw new Error(reply.statusText);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    signal.throwIfAborted();
    if (returning) document.activeElement.blur();
    else history[typed && typed === lastTyped ? "replaceState" : "pushState"](null, "", address);
    [shown, lastTyped] = [url, typed];
    replaceWith(page, anchor);
    return true;
  } catch {
    if (!signal.aborted) location.assign(address); // the browser shows what went wrong
  } finally {
    if (!signal.aborted) document.documentElement.ariaBusy = null;
  }
}
