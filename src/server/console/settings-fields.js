// One setting as a field of the form: its words, its control, and where its value comes from.

import { button, coded, el } from "./dom.js";
import { capital, label } from "./words.js";

/** @typedef {SettingValue | null | undefined} Change Null takes a saved value back, and undefined leaves it. */

/** @type {Record<string, [string, string?]>} Each one's label and hint. A room's go by what follows its name. */
const WORDS = {
  "wake.word": ["Wake word", "For this machine's microphone and for Wyoming satellites. A node has its own."],
  "wake.sensitivity": ["Sensitivity", "From 0 to 1. Higher misses fewer wake words, and wakes by mistake more often."],
  "audio.input": ["Microphone"],
  "audio.output": ["Speaker"],
  "understand.language": ["Language", "What is heard, and what is spoken."],
  "whisper.model": ["Speech model", "A larger one hears better, but takes longer and needs more memory."],
  "speech.engine": ["Speech engine", "The words of each reply are sent to it."],
  "speech.voice": ["Voice"],
  "claude.api_key": ["API key", "With a key, what the rules do not understand goes to Claude, as text."],
  "claude.workspace_id": ["Workspace", "Only for a key that is not scoped to one."],
  "claude.daily_cap_usd": ["Daily cap in US dollars", "Past it, the rules carry on alone."],
  "claude.base_url": ["Claude's address"],
  "home_assistant.url": ["Home Assistant's address"],
  "home_assistant.token": ["Access token", "From Profile › Security in Home Assistant."],
  area: ["Area", "What “the lights” means here."],
  quiet_hours: ["Quiet hours", "Such as 21:30-07:00."],
  quiet_volume: ["Volume in quiet hours", "At most this many percent."],
  "access.own_area_only": ["Change only its own area", "And what is allowed below."],
  "access.own_sentences": ["Run your own sentences", "Even if they reach past this room's limits."],
  "access.allow": ["Allow", "Entity ids with commas between, such as `light.*`. The room then changes only these."],
  "access.deny": ["Never allow", "Such as `lock.*, cover.garage_door`."],
  "access.confirm": ["Ask for a yes", "Entity ids that need a yes in this room."],
};

/** @type {Record<string, string>} What an empty choice means. */
const UNSET = {
  area: "None",
  engine: "Automatic",
  microphone: "Automatic",
  speaker: "The system's",
  voice: "The engine's own",
};

/** @type {Record<string, number>} */
const MOST = { "wake.sensitivity": 1, quiet_volume: 100 };

const languages = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

/** @param {string} name */
const keyOf = (name) => (name in WORDS ? name : (Object.keys(WORDS).find((key) => name.endsWith(`.${key}`)) ?? name));

/** @param {SettingValue} value */
const asText = (value) => (Array.isArray(value) ? value.join(", ") : String(value));

/** @param {Setting} setting @param {string} chosen */
function menu({ kind, choices, value: now }, chosen) {
  /** @param {Choice} choice */
  const words = ({ value, label: own }) => {
    if (kind === "language") return languages.of(value) ?? capital(own);
    return kind === "wake_words" ? value.split("_").map(capital).join(" ") : own;
  };
  const options = (choices ?? []).map((choice) => new Option(words(choice), choice.value));
  if (kind === "language") options.sort((a, b) => a.text.localeCompare(b.text));
  if (kind in UNSET) options.unshift(new Option(UNSET[kind], ""));
  // The settings file may say what is not on offer here.
  for (const own of [asText(now), chosen])
    if (!options.some(({ value }) => value === own)) options.push(new Option(own, own));
  return Object.assign(el("select", "", ...options), { value: chosen });
}

/** @param {Setting} setting @param {Change} change @returns {[HTMLInputElement | HTMLSelectElement, () => Change]} */
function control(setting, change) {
  const { name, kind, value } = setting;
  const shown = change ?? value;
  if (setting.choices) {
    const select = menu(setting, asText(shown));
    return [select, () => select.value];
  }
  const input = Object.assign(el("input"), { autocomplete: "off", spellcheck: false, autocapitalize: "off" });
  if (kind === "switch") {
    Object.assign(input, { type: "checkbox", role: "switch", checked: shown });
    return [input, () => input.checked];
  }
  if (kind === "secret") {
    const placeholder = change === "" ? "Will be removed" : value ? "Set, and never shown" : "Not set";
    Object.assign(input, { type: "password", autocomplete: "new-password", placeholder, value: change ?? "" });
    return [input, () => input.value.trim() || undefined];
  }
  if (kind === "number") {
    const step = keyOf(name) === "quiet_volume" ? 1 : "any";
    Object.assign(input, { type: "number", required: true, min: 0, max: MOST[keyOf(name)] ?? "", step, value: shown });
    return [input, () => (input.validity.valid ? input.valueAsNumber : undefined)];
  }
  input.value = asText(shown);
  return [input, () => (kind === "entities" ? input.value.split(/[\s,]+/).filter(Boolean) : input.value.trim())];
}

/** @param {Setting} setting @param {Change} change */
function origin({ source, fixed_by }, change) {
  if (source === "home_assistant") return "Chosen on the room's device in Home Assistant.";
  if (source === "fixed") {
    const name = fixed_by?.startsWith("the ") ? fixed_by : `\`${fixed_by}\``;
    return `Set by ${name}, so it cannot be changed here.`;
  }
  if (change === null) return "Goes back to the settings file, or to its default.";
  return { file: "From the settings file.", saved: "Changed here.", default: "" }[source];
}

/**
 * @param {Setting} setting
 * @param {Change} change What has been entered, and not yet saved.
 * @param {(change: Change, redraw?: boolean) => void} onChange
 */
export function field(setting, change, onChange) {
  const { name, kind, source, value } = setting;
  const [title, hint] = WORDS[keyOf(name)] ?? [label(name)];
  const [input, read] = control(setting, change);
  const about = [hint, origin(setting, change)].filter(Boolean).join(" ");
  const note = about && Object.assign(el("p", "hint", ...coded(about)), { id: `about-${name}` });
  Object.assign(input, { id: `setting-${name}`, disabled: Boolean(setting.fixed_by) });
  if (note) input.setAttribute("aria-describedby", note.id);
  input.addEventListener("input", () => {
    const now = read();
    onChange(kind !== "secret" && asText(now ?? "") === asText(value) ? undefined : now);
  });
  const actions = el("div", "actions");
  if (source === "saved" && change !== null)
    actions.append(button("Reset", () => onChange(null, true), { about: title }));
  if (name === "claude.api_key" && source !== "fixed" && value && change !== "")
    actions.append(button("Remove", () => onChange("", true), { about: title }));
  if (kind === "switch") return el("div", "field", el("label", "check", input, title), note, actions);
  return el("div", "field", Object.assign(el("label", "", title), { htmlFor: input.id }), input, note, actions);
}
