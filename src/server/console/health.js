// The Health page: each part with the fix for its fault, and the controls. It only shows the controls, which belong to
// Home Assistant.

import { get, health } from "./api.js";
import { badge, button, byId, coded, el, loader, mark, notice, show, titled } from "./dom.js";
import { go } from "./pages.js";
import { counted, label, sentence } from "./words.js";

/** @type {Record<string, string>} */
const PARTS = {
  home_assistant: "Home Assistant",
  models: "Speech models",
  speech: "Spoken replies",
  leds: "LEDs",
  rooms: "Nodes and satellites",
  schedule: "Timers and delayed commands",
  tasks: "Background work",
  output: "Log and output",
  safety: "Safety settings",
  controls: "Controls in Home Assistant",
  automations: "Events for automations",
  devices: "Devices in Home Assistant",
};

/** @type {Record<Part["state"], [string, Tone]>} */
const STATES = {
  failed: ["Fault", "warn"],
  starting: ["Starting", "calm"],
  ok: ["Working", "good"],
  off: ["Switched off", "calm"],
};

/** @type {Record<string, string>} */
const PRIVACY = {
  minimal: "Keeps the words of each turn, and puts them in the log and in Home Assistant's events.",
  standard: "Keeps the words of each turn in this history only.",
  enhanced: "Sends nothing to Claude, and keeps no words.",
};

/** @type {Part} */
const SWITCHED_OFF = {
  part: "voice_control",
  state: "failed",
  fault: "it is switched off in Home Assistant",
  fix: "turn on the helper Voice System Enabled",
};

/** @param {Part} part */
function drawPart({ part, state, fault, fix }) {
  const [name, tone] = STATES[state];
  const advice = fix && el("p", "fix", el("strong", "", "To fix it: "), ...coded(fix));
  const about = titled(PARTS[part] ?? label(part), fault && el("p", "", ...coded(sentence(fault))), advice);
  return el("li", "part", mark(tone), about, el("span", fault ? "unseen" : "quiet", name));
}

/** @param {Controls} controls @returns {[string, string, string, Tone][]} */
const describe = ({ enabled, learning, privacy }) => [
  ["Voice control", "While off, the bridge takes no commands.", enabled ? "On" : "Off", enabled ? "good" : "warn"],
  ["Learning mode", "Keeps missed sentences, for teaching.", learning ? "On" : "Off", learning ? "good" : "calm"],
  ["Privacy level", PRIVACY[privacy], label(privacy), "ask"],
];

/** While the bridge is out of reach, nothing is shown as working. */
export function doubt() {
  byId("verdict").textContent = "The bridge is out of reach, so its state is not known.";
  /** @type {[string, string]} */
  const unknown = ["Not known", "Check that the bridge is running."];
  for (const list of [byId("parts"), byId("controls")]) show(list, [], () => list, unknown);
  byId("alerts").replaceChildren();
  badge("health", 1);
}

export const refresh = loader(
  async () => {
    const [{ parts = [], version }, controls] = await Promise.all([health(), get("controls")]).catch((error) => {
      doubt();
      throw error;
    });
    const order = Object.keys(STATES);
    parts.sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state));
    const rows = controls.enabled ? parts : [SWITCHED_OFF, ...parts];
    show(byId("parts"), rows, drawPart, ["No part has reported", "The bridge may still be starting."]);
    show(byId("controls"), describe(controls), ([title, detail, value, tone]) =>
      el("li", "", titled(title, detail), el("span", `tag ${tone}`, value)),
    );

    const faults = parts.filter(({ state }) => state === "failed");
    const calm = parts.some(({ state }) => state === "starting") ? "The bridge is starting." : "Everything is working.";
    const troubles = [
      !controls.enabled && "Voice control is switched off, so no command is taken.",
      faults.length && `${counted(faults.length, "part")} ${faults.length === 1 ? "needs" : "need"} attention.`,
    ];
    byId("verdict").textContent = troubles.filter(Boolean).join(" ") || calm;
    byId("version").textContent = version ? `Version ${version}` : "";
    badge("health", faults.length + Number(!controls.enabled));

    // Only what stops every command is worth a place above the command box.
    const alerts = [];
    if (faults.some(({ part }) => part === "home_assistant")) alerts.push("Home Assistant cannot be used just now.");
    if (!controls.enabled) alerts.push("Voice control is switched off in Home Assistant.");
    show(byId("alerts"), alerts, (text) =>
      notice(
        "warn",
        text,
        undefined,
        button("See Health", () => go("health")),
      ),
    );
  },
  byId("parts"),
  byId("controls"),
);
