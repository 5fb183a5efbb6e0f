// The list of turns, newest first. It mirrors what the bridge has stored, so what is erased there goes from here too.

import { Problem, get } from "./api.js";
import { attempt, byId, el, failure, loader, show } from "./dom.js";
import { drawTurn } from "./trace.js";

const PAGE = 25;

const list = byId("history");
const older = byId("older");

/** @type {Turn[]} */
let turns = [];
/** @type {string | null} Where the next older page starts. */
let next = null;
/** @type {Turn | null} The last turn taken in this tab, which is shown even if the bridge keeps nothing of it. */
let own = null;
/** @type {Set<string>} */
const opened = new Set();
let first = true;

/** @param {Routes["turns"]} page */
const ended = (page) => page.turns.filter((turn) => turn.outcome !== null);

/** Ids begin with the time. @param {Turn[]} some @param {Turn} turn */
const withTurn = (some, turn) =>
  [turn, ...some.filter(({ id }) => id !== turn.id)].sort((a, b) => (a.id < b.id ? 1 : -1));

/** @param {Turn} turn */
const isOwn = ({ id }) => id === own?.id;

function draw() {
  const stored = turns.find(isOwn);
  const shown = own && !stored?.text ? withTurn(turns, { ...stored, ...own }) : turns;
  // The day is part of each item, so that yesterday's times gain their date.
  const day = new Date().toDateString();
  show(
    list,
    shown.map((turn) => ({ turn, day })),
    ({ turn }) => row(turn),
    ["Nothing here yet", "Say the wake word or type a command, and its trace appears here."],
  );
  older.hidden = !next;
}

/** @param {Turn} turn */
function row(turn) {
  const details = drawTurn(turn);
  details.open = opened.has(turn.id);
  details.addEventListener("toggle", () => (details.open ? opened.add(turn.id) : opened.delete(turn.id)));
  return el("li", "", details);
}

export const refresh = loader(async () => {
  try {
    const page = await get("turns", `?limit=${PAGE}`);
    const last = page.turns.at(-1)?.id;
    // Older pages stay only if they join this one with no gap.
    const joint = page.next ? turns.findIndex(({ id }) => id === last) : -1;
    const rest = joint < 0 ? [] : turns.slice(joint + 1);
    if (!rest.length) next = page.next;
    const ownWasStored = turns.some(isOwn);
    turns = [...ended(page), ...rest];
    if (ownWasStored && !turns.some(isOwn)) own = null;
    if (first && turns.length) opened.add(turns[0].id);
    first = false;
    byId("history-note").replaceChildren();
  } catch (error) {
    // A bridge that is out of reach has its own notice.
    if (error instanceof Problem && !error.status) return;
    byId("history-note").replaceChildren(failure(error));
  }
  draw();
});

/** A turn from the event stream, which shows even while the database is at fault. @param {Turn} turn */
export function add(turn) {
  if (byId("history-note").hasChildNodes()) turns = withTurn(turns, turn).slice(0, PAGE);
  refresh();
}

/** Opens a turn that was taken here, and closes the others. @param {Turn} turn */
export function addOwn(turn) {
  own = turn;
  for (const details of list.querySelectorAll("details")) details.open = false;
  opened.clear();
  opened.add(turn.id);
  // The event stream may have brought it first.
  list.children[turns.findIndex(isOwn)]?.remove();
  draw();
  refresh();
}

export function forget() {
  [turns, own, next] = [[], null, null];
  draw();
}

older.addEventListener("click", () =>
  attempt(async () => {
    const [before, count] = [next, list.children.length];
    const page = await get("turns", `?limit=${PAGE}&before=${before}`);
    if (before !== next) return;
    [turns, next] = [[...turns, ...ended(page)], page.next];
    draw();
    list.children[count]?.querySelector("summary")?.focus();
  }),
);
