// The page of things to say in this home. Picking one only fills the command box; it never runs it.

import { get } from "./api.js";
import { suggest } from "./composer.js";
import { button, byId, el, loader, show } from "./dom.js";
import { capital } from "./words.js";

const list = byId("topics");
const search = byId("search", HTMLInputElement);

/** @type {Topic[]} */
let topics = [];

/** @param {Topic} topic */
function drawTopic({ title, sentences }) {
  const chips = sentences.map((text) => button(capital(text), () => suggest(text)));
  return el("li", "card", el("h2", "", title), el("div", "chips", ...chips));
}

function draw() {
  const wanted = search.value.toLowerCase().split(/\s+/);
  const matches = (/** @type {string} */ text) => wanted.every((word) => text.toLowerCase().includes(word));
  const found = topics
    .map(({ title, sentences }) => ({ title, sentences: sentences.filter((text) => matches(`${title} ${text}`)) }))
    .filter(({ sentences }) => sentences.length);
  /** @type {[string, string]} */
  const none = topics.length
    ? ["No example matches", "These are only examples, so try it as a dry run."]
    : ["Nothing to suggest yet", "Expose devices in Home Assistant, under Settings › Voice assistants › Expose."];
  show(list, found, drawTopic, none);
}

export const refresh = loader(async () => {
  ({ topics } = await get("sentences"));
  draw();
  show(
    byId("known"),
    topics.flatMap(({ sentences }) => sentences),
    (text) => new Option(text),
  );
}, list);

search.addEventListener("input", draw);
