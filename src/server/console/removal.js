// Buttons that remove something. Its row stays for a while with an Undo, so nothing moves under a finger, and the
// second tap of a double tap does nothing.

import { attempt, el } from "./dom.js";

const UNDO_MS = 10_000;
const DOUBLE_TAP_MS = 700;
const DOUBLE_TAP_PIXELS = 30;

/** @type {MouseEvent | undefined} */
let lastTap;

/** @param {MouseEvent} tap */
function isSecondTap(tap) {
  const first = lastTap;
  const isNear = first && Math.hypot(tap.clientX - first.clientX, tap.clientY - first.clientY) < DOUBLE_TAP_PIXELS;
  // A mouse counts its clicks, and not every touch screen does.
  if (tap.detail > 1 || (isNear && tap.timeStamp - first.timeStamp < DOUBLE_TAP_MS)) return true;
  lastTap = tap;
  return false;
}

/**
 * A button that takes one tap at a time, whichever button has come to be under the finger.
 * @param {string} label
 * @param {string} about
 * @param {(element: HTMLButtonElement) => Promise<unknown>} action
 */
export function guarded(label, about, action) {
  const element = Object.assign(el("button", "remove", label), { type: "button", ariaLabel: `${label}: ${about}` });
  element.addEventListener("click", async (tap) => {
    if (isSecondTap(tap) || element.ariaDisabled) return;
    element.ariaDisabled = "true";
    await attempt(() => action(element));
    element.ariaDisabled = null;
  });
  return element;
}

/**
 * @param {string} label
 * @param {string} about
 * @param {{remove: () => Promise<boolean>, undo: () => Promise<unknown>, refresh: () => Promise<void>}} steps
 *   `remove` gives whether it did.
 */
export const removal = (label, about, { remove, undo, refresh }) =>
  guarded(label, about, async (element) => {
    const row = element.closest("li");
    row?.classList.add("held");
    const release = () => {
      row?.classList.remove("held");
      return refresh();
    };
    let wasRemoved = false;
    try {
      wasRemoved = await remove();
    } finally {
      if (!wasRemoved) release();
    }
    if (!wasRemoved) return;
    const expiry = setTimeout(release, UNDO_MS);
    const back = guarded("Undo", about, async () => {
      await undo();
      clearTimeout(expiry);
      row?.classList.remove("removed");
      back.replaceWith(element);
      element.focus();
      await release();
    });
    row?.classList.add("removed");
    element.replaceWith(back);
    back.focus({ preventScroll: true });
    await refresh();
  });
