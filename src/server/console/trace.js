// Draws one turn: a line to scan, which opens into what was heard, understood and called, and where the time went.

import { suggest } from "./composer.js";
import { button, el, icon, mark } from "./dom.js";
import { nameOf } from "./home.js";
import { teach } from "./teach.js";
import * as words from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

const STAGES = { transcribe: "Transcribe", understand: "Understand", execute: "Act" };

/** @param {Turn} turn */
export function drawTurn(turn) {
  const [name, tone, shape] = words.outcome(turn.outcome);
  // A turn that heard nothing still has a reply.
  const said = turn.text || (turn.reply ? "Nothing heard" : "Words not kept");
  const gist = el("span", "gist", el(turn.text ? "strong" : "em", "", said), el("span", "quiet", turn.reply));
  const stamp = el(
    "span",
    `stamp ${tone}`,
    el("span", "outcome", name),
    turn.at && el("span", "", words.moment(turn.at)),
  );
  return el("details", "turn", el("summary", "", mark(tone, shape), gist, stamp, icon("open")), trace(turn));
}

/** @param {string} title @param {string} stage @param {Child[]} content */
const step = (title, stage, ...content) => el("div", stage, el("dt", "", title), el("dd", "", ...content));

/** @param {Turn} turn */
function trace(turn) {
  const calls = turn.calls.length ? turn.calls.map(call) : [el("p", "quiet", "Nothing was called")];
  const reader = turn.understood_by ? words.reader(turn.understood_by) : "By nothing that could make a plan";
  const steps = el(
    "dl",
    "",
    step("Heard", "transcribe", heard(turn)),
    step("Understood", "understand", el("p", "", reader), plan(turn)),
    claude(turn),
    step("Called", "execute", ...calls),
    step("Time", "", ...timings(turn.timings_ms)),
  );
  const missed = turn.outcome === "not_understood";
  const fix = button("Teach what it means", () => teach(turn.text), { classes: missed ? "primary" : "" });
  return el(
    "div",
    "trace",
    steps,
    turn.text &&
      el(
        "div",
        "actions",
        fix,
        button("Use again", () => suggest(turn.text)),
      ),
  );
}

/** @param {Turn} turn */
function heard({ text, area, room, timings_ms }) {
  const how = room || timings_ms.transcribe ? "spoken" : "typed";
  const source = [how, area && `from ${area}`, room && room !== "local" && `(${room})`].filter(Boolean).join(" ");
  return el("p", "", text && el("q", "", text), el("span", "quiet", text ? ` · ${source}` : words.capital(source)));
}

/**
 * The bridge draws a plan for a terminal: a heading, then a branch for each step with its call in brackets.
 * @param {Turn} turn
 */
function plan({ plan, calls }) {
  const branches = [...(plan ?? "").matchAll(/^([│ ]*)[├└]─ (.*?)(?: {2}\[(.*)\])?$/gm)];
  if (!branches.length) return null;
  const steps = branches.map(([, indent, intention, call]) => {
    const item = el("li", "", intention, !calls.length && call && el("code", "", call));
    item.style.marginLeft = `${indent.length / 3}rem`;
    return item;
  });
  return el("ul", "plan", ...steps);
}

/** @param {Call} call */
function call({ service, entities, data, result }) {
  const [name, tone] = words.result(result);
  const values = Object.entries(data).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const code = el("code", "", [service, ...entities, ...values].join(" "));
  return el(
    "div",
    "call",
    el("span", "", entities.map(nameOf).join(", ") || service),
    el("span", `tag ${tone}`, name),
    code,
  );
}

/** @param {Turn} turn */
function claude({ claude: usage, sent_to_claude: sent = [] }) {
  if (!usage && !sent.length) return null;
  const tokens = usage && [
    words.counted(usage.requests, "request"),
    `${words.counted(usage.input_tokens, "token")} in`,
    `${usage.cached_tokens.toLocaleString()} cached`,
    `${usage.output_tokens.toLocaleString()} out`,
  ];
  const cost = usage && el("p", "", words.dollars(usage.cost_usd), el("span", "quiet", ` · ${tokens?.join(", ")}`));
  // A box that scrolls must take the focus, or a keyboard cannot read it.
  const prompts = sent.map((text) => Object.assign(el("pre", "", text), { tabIndex: 0 }));
  return step(
    "Claude",
    "understand",
    cost,
    sent.length > 0 && el("details", "", el("summary", "", "What was sent"), ...prompts),
  );
}

/** @param {Record<string, number>} times */
function timings(times) {
  const stages = Object.entries(STAGES)
    .map(([stage, name]) => ({ stage, name, ms: times[stage] }))
    .filter(({ stage, ms }) => ms > 0 || stage === "understand");
  const rest = times.total - stages.reduce((sum, { ms }) => sum + ms, 0);
  // Each stage is rounded, so a millisecond or two left over means nothing.
  if (rest > stages.length) stages.push({ stage: "", name: "Other", ms: rest });
  const bar = el("div", "bar");
  for (const { stage, ms } of stages) bar.appendChild(el("span", stage)).style.flexGrow = String(ms || 1);
  const legend = stages.map(({ stage, name, ms }) => el("span", stage, `${name} ${words.duration(ms)}`));
  return [bar, el("p", "legend", ...legend, el("strong", "", `${words.duration(times.total)} in all`))];
}
