// The home's areas and devices, so that the pages can show names where the API gives ids.

import { get } from "./api.js";
import { loader } from "./dom.js";
import { setTimeZone } from "./words.js";

/** @type {Routes["home"]} */
export let home = { areas: [], entities: [], time_zone: "UTC" };

/** @type {Map<string, string>} An entity's id has a dot and an area's has none, so one map holds both. */
let names = new Map();

/** @param {string} id */
export const nameOf = (id) => names.get(id) ?? id;

export const refresh = loader(async () => {
  home = await get("home");
  setTimeZone(home.time_zone);
  names = new Map([...home.areas, ...home.entities].map(({ id, name }) => [id, name]));
});
