// The command box: sends what was typed or spoken, and shows the reply. It never sends a command twice by itself.

import { takeTurn } from "./api.js";
import { button, byId, el, failure, notice, offer } from "./dom.js";
import { home } from "./home.js";
import { go } from "./pages.js";
import { outcome } from "./words.js";

const command = byId("command", HTMLInputElement);
const area = byId("area", HTMLSelectElement);
const dryRun = byId("dry-run", HTMLInputElement);

// How long the bridge waits for a yes: to opening the house, and to a guess. The reply's way here is taken off.
const YES_MS = { confirm: 14_500, clarify: 59_500 };

// Each tab has its own, so that a yes typed here cannot answer a question asked elsewhere.
const conversation = `console-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;

/** Fires `turn`, whose `detail` is a turn that was taken here. */
export const composer = new EventTarget();

let latest = 0;
let clearedAfter = 0;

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
    if (mine <= clearedAfter) return;
    composer.dispatchEvent(new CustomEvent("turn", { detail: turn }));
    if (mine !== latest) return;
    const [name, tone] = outcome(turn.outcome);
    tell(notice(tone, turn.reply || name, undefined, answers(turn)));
  } catch (error) {
    tell(failure(error));
    if (typeof said === "string") command.value ||= said;
  }
}

/** Yes and No, for as long as the bridge would take them. @param {Turn} turn */
function answers({ outcome, calls }) {
  const isGuess = outcome === "clarify" && calls.some(({ result }) => result === "planned");
  if (outcome !== "confirm" && !isGuess) return null;
  const ends = Date.now() + YES_MS[isGuess ? "clarify" : "confirm"];
  const left = Object.assign(el("span", "seconds"), { role: "timer" });
  const actions = el("span", "actions", left, ...["Yes", "No"].map((word) => button(word, () => run(word))));
  const tick = () => {
    const seconds = Math.ceil((ends - Date.now()) / 1000);
    if (seconds <= 0) return actions.replaceWith(el("p", "quiet", "The time to answer is over."));
    left.textContent = `${seconds} s`;
    setTimeout(() => actions.isConnected && tick(), 250);
  };
  tick();
  return actions;
}

/** Leaves no word of a command in the box, nor of its reply, even one that is still on its way. */
export function clear() {
  clearedAfter = latest;
  command.value = "";
  tell();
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
