// Each room as it is now: what it is doing, how loud it is, and how near it came to waking.

import { get, post, remove } from "./api.js";
import { attempt, button, byId, coded, el, loader, notice, offer, show, toast } from "./dom.js";
import { guarded } from "./removal.js";
import { label, sentence } from "./words.js";

const FLOOR_DB = -60;

/** @type {Record<string, Tone>} */
const TONES = { idle: "calm", listening: "good", thinking: "ask", speaking: "ask" };

const list = byId("rooms");
const form = byId("announce", HTMLFormElement);
const announcement = byId("announcement", HTMLInputElement);
const where = byId("announce-in", HTMLSelectElement);

/** @type {Room[]} */
let up = [];

/** @type {WeakMap<Element, (room: Room) => void>} Meters move five times a second, so rows change in place. */
const updaters = new WeakMap();

/** @param {string} name */
function meter(name) {
  const [figure, bar] = [el("span"), el("progress")];
  bar.ariaLabel = name;
  /** @param {number} share @param {string} text */
  const set = (share, text) => {
    bar.value = share;
    figure.textContent = text;
  };
  return { element: el("label", "", name, figure, bar), set };
}

/** @typedef {Pick<Room, "name" | "area">} Place */

/** @param {Place} place */
const titleOf = ({ name, area }) => area ?? (name === "local" ? "This machine" : name);

/** A room's own name, unless its title has said it. @param {Place} place */
function ownName({ name, area }) {
  const plain = (/** @type {string} */ text) => text.toLowerCase().replace(/[ _-]/g, "");
  return area && name !== "local" && plain(name) !== plain(area) ? name : "";
}

/** @param {Place} place @param {HTMLElement} state */
const heading = (place, state) =>
  el("div", "place", el("strong", "", titleOf(place)), ownName(place) && el("span", "hint", ownName(place)), state);

/** @param {string} text */
const trouble = (text) => el("p", "trouble", ...coded(sentence(text)));

/** @param {Place & Pick<Room, "faults">} place */
function drawUp(place) {
  const [state, level, wake] = [el("span"), meter("Microphone"), meter("Wake score")];
  const route = `rooms/${encodeURIComponent(place.name)}/listen`;
  const listen = button("Listen", () => post(route), { about: titleOf(place) });
  const meters = el("div", "meters", level.element, wake.element);
  const row = el("li", "room", heading(place, state), listen, meters, ...place.faults.map(trouble));
  updaters.set(row, (room) => {
    const shown = room.state === "idle" && place.faults.length ? "fault" : room.state;
    state.className = `tag ${TONES[shown] ?? "warn"}`;
    state.textContent = label(shown);
    if (!room.metered) return [level, wake].forEach(({ set }) => set(0, "–"));
    const decibels = Math.max(FLOOR_DB, 20 * Math.log10(room.level));
    level.set(1 - decibels / FLOOR_DB, decibels > FLOOR_DB ? `${Math.round(decibels)} dB` : "silent");
    wake.set(room.wake_score, room.wake_score.toFixed(2));
  });
  return row;
}

/** @param {OfflineRoom} room */
function drawOffline(room) {
  const forget = () => remove(`rooms/${encodeURIComponent(room.name)}`).then(refresh);
  return el(
    "li",
    "room",
    heading(room, el("span", "tag bad", "Offline")),
    room.kind === "node" && guarded("Remove", titleOf(room), forget),
    trouble(`the ${room.kind} is not connected: ${room.reason}`),
  );
}

/** @param {Routes["rooms"]} levels */
export function update({ rooms, offline }) {
  // A room whose node has gone lasts until its turn is over.
  up = rooms.filter(({ name }) => !offline.some((gone) => gone.name === name));
  const places = up.map(({ name, area, faults }) => ({ name, area, faults }));
  show(list, [...places, ...offline], (room) => ("reason" in room ? drawOffline(room) : drawUp(room)), [
    "No room is listening yet",
    "Rooms appear once the speech models are loaded. Typing works already.",
  ]);
  up.forEach((room, at) => updaters.get(list.children[at])?.(room));
  form.hidden = !up.length;
  const each = up.map((room) => new Option([titleOf(room), ownName(room)].filter(Boolean).join(" · "), room.name));
  offer(where, up.length > 1 ? [new Option("Every room", ""), ...each] : each);
}

/** While the bridge is out of reach, no room is shown as it last was. */
export function doubt() {
  up.forEach((room, at) => updaters.get(list.children[at])?.({ ...room, state: "unknown", metered: false }));
}

export const clear = () => (announcement.value = "");

export const refresh = loader(async () => update(await get("rooms")), list);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = announcement.value.trim();
  const rooms = up.filter(({ name }) => !where.value || name === where.value);
  if (!text) return;
  clear();
  attempt(async () => {
    const sending = rooms.map(({ name }) => post(`rooms/${encodeURIComponent(name)}/say`, { text }));
    await Promise.all(sending).catch((error) => {
      announcement.value ||= text;
      throw error;
    });
    toast(notice("good", `Sent to ${rooms.map(titleOf).join(", ")}.`));
  });
});
