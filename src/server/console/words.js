// How the API's codes and numbers read to a person. A code that is not listed is shown, never dropped.

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} code */
export const label = (code) => capital(code.replaceAll("_", " "));

/** The bridge's errors have no capital and no full stop. A setting or address at either end must stay as it is. @param {string} text */
export const sentence = (text) =>
  (/^[a-z]+[ ,]/.test(text) ? capital(text) : text) + (/(^| )[a-z]+$|[a-z]”$/i.test(text) ? "." : "");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** @type {Record<string, [string, Tone, string?]>} Its name, its tone, and an icon if not the tone's own. */
export const OUTCOMES = {
  done: ["Done", "good"],
  answered: ["Answered", "good", "say"],
  scheduled: ["Scheduled", "good", "clock"],
  clarify: ["Asked back", "ask"],
  confirm: ["Asked for a yes", "ask"],
  planned: ["Dry run", "calm"],
  cancelled: ["Cancelled", "calm"],
  partial: ["Partly done", "warn"],
  timeout: ["Not confirmed", "warn"],
  refused: ["Refused", "warn"],
  not_understood: ["Not understood", "warn", "ask"],
  failed: ["Failed", "bad"],
};

/** @type {Record<string, [string, Tone]>} */
const RESULTS = {
  verified: ["Seen to change", "good"],
  already: ["Already so", "good"],
  in_progress: ["On its way", "good"],
  started: ["Started", "calm"],
  sent: ["Sent, no feedback", "calm"],
  planned: ["Only planned", "calm"],
  skipped: ["Skipped", "calm"],
  unconfirmed: ["No change seen", "warn"],
  failed: ["Failed", "bad"],
};

/** @type {Record<string, string>} */
const READERS = {
  pattern: "By one of your own sentences",
  rules: "By the rules, on this device",
  cache: "By a plan that Claude made earlier",
  claude: "By Claude",
  home_assistant: "By a sentence in Home Assistant",
};

/** @param {string} code @returns {[string, Tone, string?]} */
export const outcome = (code) => OUTCOMES[code] ?? [label(code), "calm"];

/** @param {string} code @returns {[string, Tone]} */
export const result = (code) => RESULTS[code] ?? [label(code), "calm"];

/** @param {string} code */
export const reader = (code) => READERS[code] ?? label(code);

/** @param {number} ms */
export const duration = (ms) => (ms < 1 ? "<1 ms" : ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

/** @param {number} usd */
export const dollars = (usd) => `$${usd.toLocaleString("en", { maximumSignificantDigits: 2 })}`;

/** As a kitchen timer shows it. @param {number} ms */
export function countdown(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** @param {number} ms */
export function span(ms) {
  const seconds = Math.round(ms / 1000);
  const parts = { hour: Math.floor(seconds / 3600), minute: Math.floor(seconds / 60) % 60, second: seconds % 60 };
  return Object.entries(parts)
    .flatMap(([unit, count]) => (count ? [counted(count, unit)] : []))
    .join(" ");
}

const ownZone = new Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The home's, in which every time is shown. */
export let timeZone = ownZone;

/** @param {string} name */
export function setTimeZone(name) {
  try {
    timeZone = new Intl.DateTimeFormat([], { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    // The browser is older than the zone.
    timeZone = "UTC";
  }
}

/** The home's date, as 2026-12-31. @param {Date} date */
export const dayOf = (date) => date.toLocaleDateString("sv", { timeZone });

/** The time of day, with the date unless it is today's, and the zone unless it is this device's. @param {string} at */
export function moment(at) {
  const date = new Date(at);
  return date.toLocaleString([], {
    timeZone,
    hour: "numeric",
    minute: "2-digit",
    ...(dayOf(date) !== dayOf(new Date()) && { weekday: "short", day: "numeric", month: "short" }),
    ...(timeZone !== ownZone && { timeZoneName: "short" }),
  });
}
