// The page of things to say in this home. Picking one only fills the command box; it never runs it.

import { get } from "./api.js";
import { suggest } from "./composer.js";
import { button, byId, el, loader, notice, show } from "./dom.js";
import { capital } from "./words.js";

const list = byId("topics");
const search = byId("search", HTMLInputElement);

/** @type {Record<string, [string, string]>} */
const OBSTACLES = {
  home_assistant_away: ["Home Assistant cannot be used just now.", "The examples come back when it does."],
  switched_off: ["Voice control is switched off.", "Turn on the helper Voice System Enabled in Home Assistant."],
  no_examples: ["There are no examples in this language.", "Say what you would say to Home Assistant's Assist."],
  nothing_exposed: [
    "No device is exposed to voice.",
    "Expose some in Home Assistant, under Settings › Voice assistants › Expose.",
  ],
};

/** @type {Topic[]} */
let topics = [];
let language = "en";

/** @param {Topic} topic */
function drawTopic({ title, sentences }) {
  const chips = sentences.map((text) => button(capital(text), () => suggest(text)));
  return el("li", "card", el("h2", "", title), Object.assign(el("div", "chips", ...chips), { lang: language }));
}

function draw() {
  const wanted = search.value.toLowerCase().split(/\s+/);
  const matches = (/** @type {string} */ text) => wanted.every((word) => text.toLowerCase().includes(word));
  const found = topics
    .map(({ title, sentences }) => ({ title, sentences: sentences.filter((text) => matches(`${title} ${text}`)) }))
    .filter(({ sentences }) => sentences.length);
  /** @type {[string, string]} */
  const none = ["No example matches", "These are only examples, so try it as a dry run."];
  show(list, found, drawTopic, topics.length ? none : undefined);
}

export const refresh = loader(async () => {
  const answer = await get("sentences");
  ({ topics, language } = answer);
  draw();
  show(byId("say-note"), answer.obstacle ? [answer.obstacle] : [], (code) => notice("warn", ...OBSTACLES[code]));
  // A lesson's command is read in English.
  const commands = language === "en" ? topics.flatMap(({ sentences }) => sentences) : [];
  show(byId("known"), commands, (text) => new Option(text));
}, list);

search.addEventListener("input", draw);
