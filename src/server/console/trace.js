// Draws one turn: a line to scan, which opens into what was heard, understood and called, and where the time went.

import { suggest } from "./composer.js";
import { button, el, icon, mark } from "./dom.js";
import { nameOf } from "./home.js";
import { teach } from "./teach.js";
import * as words from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

const STAGES = { transcribe: "Transcribe", understand: "Understand", execute: "Act" };

/** @type {Record<string, string>} */
const SOURCES = { schedule: "set earlier", assist: "through Assist" };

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
  const [sent, unsent] = [true, false].map((wanted) => turn.calls.filter((it) => wasSent(it) === wanted).map(call));
  const none = turn.interrupted
    ? "Not known: the turn was cut off, and a call may have gone out"
    : "Nothing was called";
  const isDue = turn.source === "schedule";
  const steps = el(
    "dl",
    "",
    step(isDue ? "Due" : "Heard", "transcribe", heard(turn)),
    step("Understood", "understand", el("p", "", reader(turn)), plan(turn)),
    claude(turn),
    step("Called", "execute", ...(sent.length ? sent : [el("p", "quiet", none)])),
    unsent.length > 0 && step("Not sent", "", ...unsent),
    !turn.interrupted && step("Time", "", ...timings(turn.timings_ms)),
  );
  const missed = turn.outcome === "not_understood";
  const fix = button("Teach what it means", () => teach(turn.text), { classes: missed ? "primary" : "" });
  return el(
    "div",
    "trace",
    steps,
    turn.text &&
      !isDue &&
      el(
        "div",
        "actions",
        fix,
        button("Use again", () => suggest(turn.text)),
      ),
  );
}

/** @param {Call} call */
const wasSent = ({ sent, result }) => sent ?? !["planned", "skipped"].includes(result);

/** @param {Turn} turn */
function reader({ understood_by, source, interrupted }) {
  if (source === "schedule") return "When it was set";
  if (understood_by) return words.reader(understood_by);
  return interrupted ? "Not known" : "By nothing that could make a plan";
}

/** @param {Turn} turn */
function heard({ text, area, room, source: began, timings_ms }) {
  const how = SOURCES[began ?? ""] ?? (room || timings_ms.transcribe ? "spoken" : "typed");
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
function call({ service, entities, data, result, error }) {
  const [name, tone] = words.result(result);
  const values = Object.entries(data).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const code = el("code", "", [service, ...entities, ...values].join(" "));
  return el(
    "div",
    "call",
    el("span", "", entities.map(nameOf).join(", ") || service),
    el("span", `tag ${tone}`, name),
    code,
    error && el("p", "trouble", words.sentence(error)),
  );
}

/** @param {Turn} turn */
function claude({ claude: usage, sent_to_claude: sent = [], claude_error: error }) {
  if (!usage && !sent.length && !error) return null;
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
    error && el("p", "trouble", `No answer. ${words.sentence(error)}`),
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
