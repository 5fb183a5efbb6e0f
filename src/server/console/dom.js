// Builds and updates the page. Strings only ever become text nodes: nothing here parses HTML.

import { Problem } from "./api.js";
import { sentence } from "./words.js";

/** @typedef {Node | string | false | null | undefined} Child */

const TOAST_MS = 8000;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [classes]
 * @param {Child[]} children
 */
export function el(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...children.filter((child) => !!child).map((child) => /** @type {Node | string} */ (child)));
  return element;
}

/**
 * An element of index.html.
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`index.html lacks #${id}`);
  return /** @type {Kind} */ (element);
}

/** @param {string} name */
export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#icon-${name}`);
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

/** The bridge's errors put commands and settings between backticks. @param {string} text */
export const coded = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? el("code", "", part) : part));

/** @param {Tone} tone @param {string} [shape] */
export const mark = (tone, shape = tone) => el("span", `mark ${tone}`, icon(shape));

/** @param {string} title @param {Child[]} details */
export const titled = (title, ...details) =>
  el(
    "div",
    "grow",
    el("strong", "", title),
    ...details.map((it) => (it && typeof it === "string" ? el("p", "quiet", it) : it)),
  );

/**
 * A button whose failure is shown. `about` tells it from its neighbours, for those who cannot see its row.
 * @param {string} label
 * @param {() => unknown} action
 * @param {{about?: string, classes?: string}} [options]
 */
export function button(label, action, { about, classes } = {}) {
  const element = el("button", classes, label);
  element.type = "button";
  if (about) element.setAttribute("aria-label", `${label}: ${about}`);
  element.addEventListener("click", () => attempt(action));
  return element;
}

/** @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(failure(error));
  }
}

/** @param {Tone} tone @param {string} title @param {string} [detail] @param {Child[]} actions */
export const notice = (tone, title, detail, ...actions) =>
  el(
    "div",
    `notice ${tone}`,
    el("div", "", el("strong", "", title), detail && el("p", "", ...coded(detail))),
    ...actions,
  );

/** @param {unknown} error @returns {[string, string]} What is wrong, and what to do. */
function explain(error) {
  if (error instanceof Problem) return [sentence(error.message), sentence(error.help)];
  reportError(error);
  return ["The console ran into a fault.", "Reload the page."];
}

/** @param {unknown} error */
export const failure = (error) => notice("bad", ...explain(error));

/** @param {HTMLElement} message */
export function toast(message) {
  byId("toast").replaceChildren(message);
  setTimeout(() => message.remove(), TOAST_MS);
}

/** @type {WeakMap<Element, string>} What each child was drawn from. */
const drawnFrom = new WeakMap();

/**
 * Makes a list show these items. A child whose item is unchanged stays, with its focus and whatever was opened in it.
 * One with the class `held` keeps its place even if its item has gone.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 * @param {[string, string]} [ifEmpty]
 */
export function show(list, items, draw, ifEmpty) {
  if (!items.length && ifEmpty && !list.querySelector(".held")) {
    show(list, [ifEmpty], ([title, hint]) => el("li", "empty", titled(title, hint)));
    return;
  }
  const hadFocus = list.contains(document.activeElement);
  const old = new Map([...list.children].map((child) => [drawnFrom.get(child), child]));
  const children = items.map((item) => {
    const source = JSON.stringify(item);
    const child = old.get(source) ?? draw(item);
    old.delete(source);
    drawnFrom.set(child, source);
    return child;
  });
  [...list.children].forEach((child, at) => {
    if (child.classList.contains("held") && !children.includes(child)) children.splice(at, 0, child);
  });
  const kept = new Set(children);
  for (const child of [...list.children]) if (!kept.has(child)) child.remove();
  children.forEach((child, at) => list.children[at] === child || list.insertBefore(child, list.children[at] ?? null));
  list.removeAttribute("aria-busy");
  if (hadFocus && !list.contains(document.activeElement)) {
    list.tabIndex = -1;
    list.focus({ preventScroll: true });
  }
}

/**
 * Wraps a function that fetches and fills lists. Calls never overlap, so a slow answer cannot replace a newer one, and
 * a burst of them costs two requests. If the bridge is only out of reach, the lists keep what they show.
 * @param {() => Promise<void>} load
 * @param {HTMLElement[]} lists Where a failure is shown.
 */
export function loader(load, ...lists) {
  let running = Promise.resolve();
  let queued = false;
  const run = async () => {
    queued = false;
    try {
      await load();
    } catch (error) {
      const unreachable = error instanceof Problem && !error.status;
      const why = explain(error);
      for (const list of lists) if (!unreachable || !list.children.length) show(list, [], () => list, why);
    }
  };
  return () => {
    if (!queued) running = running.then(run);
    queued = true;
    return running;
  };
}

/**
 * Replaces a menu's choices if they have changed, and keeps the one that was made.
 * @param {HTMLSelectElement} select
 * @param {HTMLElement[]} options
 */
export function offer(select, options) {
  if (options.length === select.children.length && options.every((it, at) => it.isEqualNode(select.children[at])))
    return;
  const chosen = select.value;
  select.replaceChildren(...options);
  select.value = chosen;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

/** The number beside a page's name. @param {string} page @param {number} count */
export function badge(page, count) {
  byId(`${page}-count`).textContent = count ? String(count) : "";
}
