// The list of turns, newest first. It mirrors what the bridge has stored, so what is erased there goes from here too.

import { Problem, get } from "./api.js";
import { attempt, byId, el, failure, loader, offer, show } from "./dom.js";
import { home } from "./home.js";
import { drawTurn } from "./trace.js";
import { OUTCOMES, dayOf, timeZone } from "./words.js";

const PAGE = 25;
const TYPING_MS = 250;
const DAYS = 31;
const DAY_MS = 86_400_000;

const list = byId("history");
const older = byId("older");
const form = byId("filters", HTMLFormElement);
const search = byId("filter-search", HTMLInputElement);
const [outcome, room, day] = ["outcome", "room", "day"].map((name) => byId(`filter-${name}`, HTMLSelectElement));

/** Fires `erased` once it is seen that the history has been, from wherever. */
export const stored = new EventTarget();

/** @type {Turn[]} */
let turns = [];
/** @type {string | null} Where the next older page starts. */
let next = null;
/** @type {Turn | null} The last turn taken in this tab, which is shown even if the bridge keeps nothing of it. */
let own = null;
/** @type {Set<string>} */
const opened = new Set();
let first = true;
/** The filters that `turns` were fetched with. */
let filtered = "";
let erasedMs = Infinity;

function filters() {
  const fields = Object.entries({ search, outcome, room, day }).map(([name, { value }]) => [name, value.trim()]);
  return String(new URLSearchParams(fields.filter(([, value]) => value)));
}

/** @param {string} wanted @param {string | null} [before] */
const fetchPage = (wanted, before) =>
  get("turns", `?${[`limit=${PAGE}`, before && `before=${before}`, wanted].filter(Boolean).join("&")}`);

export function drawFilters() {
  const outcomes = Object.entries(OUTCOMES).map(([code, [name]]) => new Option(name, code));
  offer(outcome, [new Option("Any outcome", ""), new Option("Went wrong", "unsuccessful"), ...outcomes]);
  const places = new Set([...home.areas.map(({ name }) => name), ...rooms]);
  const named = [...places].map((name) => new Option(name === "local" ? "This machine" : name, name));
  offer(room, [new Option("Any room", ""), ...named]);
  // Counted in UTC, where every day is as long as the next.
  const today = Date.parse(dayOf(new Date()));
  const days = Array.from({ length: DAYS }, (_, ago) => {
    const date = new Date(today - ago * DAY_MS);
    const name = date.toLocaleDateString([], { timeZone: "UTC", weekday: "short", day: "numeric", month: "short" });
    return new Option(["Today", "Yesterday"][ago] ?? name, date.toISOString().slice(0, 10));
  });
  offer(day, [new Option("Any day", ""), ...days]);
}

/** @type {Set<string>} The rooms in no area that turns have been seen to come from. */
const rooms = new Set();

/** @param {Routes["turns"]} page */
const ended = (page) => page.turns.filter((turn) => turn.outcome !== null);

/** Ids begin with the time. @param {Turn[]} some @param {Turn} turn */
const withTurn = (some, turn) =>
  [turn, ...some.filter(({ id }) => id !== turn.id)].sort((a, b) => (a.id < b.id ? 1 : -1));

/** @param {Turn} turn */
const isOwn = ({ id }) => id === own?.id;

function draw() {
  const kept = turns.find(isOwn);
  const shown = own && !filtered && !kept?.text ? withTurn(turns, { ...kept, ...own }) : turns;
  // The day is part of each item, so that yesterday's times gain their date.
  const today = `${dayOf(new Date())} ${timeZone}`;
  show(
    list,
    shown.map((turn) => ({ turn, today })),
    ({ turn }) => row(turn),
    filtered
      ? [next ? "No recent turn matches" : "No turn matches", "Try fewer words, or take a filter off."]
      : ["Nothing here yet", "Say the wake word or type a command, and its trace appears here."],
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
    const wanted = filters();
    const page = await fetchPage(wanted);
    const wasErased = page.erased_ms > erasedMs;
    erasedMs = page.erased_ms;
    if (wasErased) {
      [turns, own, next, search.value] = [[], null, null, ""];
      draw();
      stored.dispatchEvent(new Event("erased"));
      return;
    }
    if (wanted !== filtered) [turns, filtered] = [[], wanted];
    const last = page.turns.at(-1)?.id;
    // Older pages stay only if they join this one with no gap.
    const joint = page.next ? turns.findIndex(({ id }) => id === last) : -1;
    const rest = joint < 0 ? [] : turns.slice(joint + 1);
    if (!rest.length) next = page.next;
    const ownWasStored = turns.some(isOwn);
    turns = [...ended(page), ...rest];
    if (ownWasStored && !turns.some(isOwn)) own = null;
    for (const turn of turns) if (turn.room && !turn.area) rooms.add(turn.room);
    drawFilters();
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
  form.reset();
  for (const details of list.querySelectorAll("details")) details.open = false;
  opened.clear();
  opened.add(turn.id);
  // The event stream may have brought it first.
  list.children[turns.findIndex(isOwn)]?.remove();
  draw();
  refresh();
}

let typing = 0;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(refresh, TYPING_MS);
});

older.addEventListener("click", () =>
  attempt(async () => {
    const [before, wanted, count] = [next, filtered, turns.length];
    const page = await fetchPage(wanted, before);
    if (before !== next || wanted !== filtered) return;
    [turns, next] = [[...turns, ...ended(page)], page.next];
    draw();
    list.children[count]?.querySelector("summary")?.focus();
  }),
);
