// Shows the page that the address's fragment names, and moves the keyboard's focus with it.

import { byId } from "./dom.js";

const links = [...document.querySelectorAll("nav a")].map((link) => ({
  link,
  name: link.getAttribute("href")?.slice(1),
}));

export const current = () => links.find(({ name }) => `#${name}` === location.hash)?.name ?? "activity";

/** Fires `turned` when another page is shown. */
export const pages = new EventTarget();

export function draw() {
  for (const { link, name } of links) {
    const page = byId(`page-${name}`);
    page.hidden = name !== current();
    link.ariaCurrent = page.hidden ? null : "page";
    if (!page.hidden) document.title = `${page.querySelector("h1")?.textContent} · voice-bridge`;
  }
}

/** @param {HTMLElement} [focus] */
function turned(focus) {
  draw();
  scrollTo(0, 0);
  (focus ?? byId(`page-${current()}`).querySelector("h1"))?.focus();
  pages.dispatchEvent(new Event("turned"));
}

/** @param {string} name @param {HTMLElement} [focus] */
export function go(name, focus) {
  if (name !== current()) history.pushState(null, "", `#${name}`);
  turned(focus);
}

addEventListener("hashchange", () => turned());
