// The command box: sends what was typed or spoken, and shows the reply. It never sends a command twice by itself.

import { takeTurn } from "./api.js";
import { button, byId, el, failure, notice, offer } from "./dom.js";
import { home } from "./home.js";
import { go } from "./pages.js";
import { outcome } from "./words.js";

const command = byId("command", HTMLInputElement);
const area = byId("area", HTMLSelectElement);
const dryRun = byId("dry-run", HTMLInputElement);

// Each tab has its own, so that a yes typed here cannot answer a question asked elsewhere.
const conversation = `console-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;

/** Fires `turn`, whose `detail` is a turn that was taken here. */
export const composer = new EventTarget();

let latest = 0;

/** @param {HTMLElement[]} message */
export const tell = (...message) => byId("answer").replaceChildren(...message);

/** @param {string | Blob} said */
export async function send(said) {
  const mine = ++latest;
  const waiting = notice("calm", typeof said === "string" ? "Working on it…" : "Transcribing…");
  waiting.classList.add("waiting");
  tell(waiting);
  try {
    const turn = await takeTurn(said, {
      conversation,
      dry_run: String(dryRun.checked),
      ...(area.value && { area: area.value }),
    });
    composer.dispatchEvent(new CustomEvent("turn", { detail: turn }));
    if (mine !== latest) return;
    const answers = turn.outcome === "confirm" ? ["Yes", "No"].map((word) => button(word, () => run(word))) : [];
    const [name, tone] = outcome(turn.outcome);
    tell(notice(tone, turn.reply || name, undefined, answers.length > 0 && el("span", "actions", ...answers)));
  } catch (error) {
    tell(failure(error));
    if (typeof said === "string") command.value ||= said;
  }
}

/** Puts words in the box, for the user to send. @param {string} text */
export function suggest(text) {
  command.value = text;
  go("activity", command);
}

/** @param {string} text */
export function run(text) {
  go("activity", command);
  return send(text);
}

export function drawAreas() {
  offer(area, [new Option("From no room", ""), ...home.areas.map(({ name }) => new Option(`From ${name}`, name))]);
}

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = command.value.trim();
  command.value = "";
  if (text) send(text);
  else command.focus();
});

addEventListener("keydown", (event) => {
  const typing =
    event.target instanceof Element && event.target.closest("input:not([type=checkbox], [type=radio]), select, dialog");
  if (event.key !== "/" || typing || event.ctrlKey || event.metaKey || byId("app").hidden) return;
  event.preventDefault();
  go("activity", command);
});
