// Each room as it is now: what it is doing, how loud it is, and how near it came to waking.

import { get, post } from "./api.js";
import { button, byId, el, loader, show } from "./dom.js";
import { label } from "./words.js";

const FLOOR_DB = -60;

/** @type {Record<string, Tone>} */
const TONES = { idle: "calm", listening: "good", thinking: "ask", speaking: "ask" };

const list = byId("rooms");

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

/** @param {Pick<Room, "name" | "area">} room */
function draw({ name, area }) {
  const title = area ?? (name === "local" ? "This machine" : name);
  const [state, level, wake] = [el("span"), meter("Microphone"), meter("Wake score")];
  const listen = button("Listen", () => post(`rooms/${encodeURIComponent(name)}/listen`), { about: title });
  const place = el(
    "div",
    "place",
    el("strong", "", title),
    area && name !== "local" && el("span", "hint", name),
    state,
  );
  const row = el("li", "room", place, listen, el("div", "meters", level.element, wake.element));
  updaters.set(row, (room) => {
    state.className = `tag ${TONES[room.state] ?? "warn"}`;
    state.textContent = label(room.state);
    const decibels = Math.max(FLOOR_DB, 20 * Math.log10(room.level));
    level.set(1 - decibels / FLOOR_DB, decibels > FLOOR_DB ? `${Math.round(decibels)} dB` : "silent");
    wake.set(room.wake_score, room.wake_score.toFixed(2));
  });
  return row;
}

/** @param {{rooms: Room[]}} levels */
export function update({ rooms }) {
  const places = rooms.map(({ name, area }) => ({ name, area }));
  show(list, places, draw, [
    "No room is listening yet",
    "Rooms appear once the speech models are loaded. Typing works already.",
  ]);
  rooms.forEach((room, at) => updaters.get(list.children[at])?.(room));
}

export const refresh = loader(async () => update(await get("rooms")), list);
