// The Settings page: gathers changes, sends them, and follows the bridge through its restart.
// Whether a change would work is for the bridge to say. A secret stays in the page only until it is saved.

import { Problem, get, request } from "./api.js";
import { attempt, button, byId, el, failure, notice } from "./dom.js";
import { field } from "./settings-fields.js";
import { addTest } from "./settings-sound.js";
import { sentence } from "./words.js";

const CHECK_DEADLINE_MS = 60_000;
const POLL_MS = 500;
const GONE_AFTER_MS = 60_000;

/** @type {[string, RegExp][]} */
const GROUPS = [
  ["Listening", /^(wake\.|audio\.input|understand\.|whisper\.)/],
  ["Rooms and their limits", /^rooms?\./],
  ["Replies", /^(audio\.output|speech\.)/],
  ["Claude", /^claude\./],
  ["Home Assistant", /^home_assistant\./],
];

/** @type {Record<string, string>} The secret that is sent to each address. */
const SECRETS = { "home_assistant.url": "home_assistant.token", "claude.base_url": "claude.api_key" };

/** @type {Record<string, [string, string?]>} */
const STAGES = {
  checking: ["Checking…"],
  fetching: ["Fetching the models…", "The bridge keeps listening meanwhile."],
  waiting: ["Restarting…", "It first lets a command or an alarm end."],
  trying: ["Starting with the new settings…"],
  gone: ["The bridge has not come back.", "Start it again. It then has the settings from before."],
};

const groups = byId("settings-groups", HTMLFieldSetElement);
const [alerts, bar, note, actions] = ["alerts", "bar", "note", "actions"].map((id) => byId(`settings-${id}`));

/** @type {Map<string, SettingValue | null>} */
const changes = new Map();
/** @type {Setting[]} */
let settings = [];
/** @type {string[]} */
let rooms = [];
let [room, isBusy] = ["local", false];

const load = () => get("settings", `?${new URLSearchParams({ room })}`);

/** @param {string} name */
const chosen = (name) => String(changes.get(name) ?? settings.find((own) => own.name === name)?.value ?? "");

/** @param {HTMLElement} [message] */
function say(message) {
  note.replaceChildren(...(message ? [message] : []));
  actions.hidden = isBusy || !changes.size;
  bar.hidden = actions.hidden && !message;
  groups.disabled = isBusy;
}

/** @param {string} name @param {import("./settings-fields.js").Change} value */
function change(name, value, redraw = false) {
  if (value === undefined) changes.delete(name);
  else changes.set(name, value);
  for (const pair of Object.entries(SECRETS))
    if (value === null && pair.includes(name))
      for (const own of settings) if (pair.includes(own.name) && own.source === "saved") changes.set(own.name, null);
  const lacks = Object.entries(SECRETS).some(([address, secret]) => changes.has(address) && !changes.has(secret));
  say(lacks ? notice("ask", "A new address needs its key or token again.") : undefined);
  if (redraw) draw(`setting-${name}`);
  if (["understand.language", "speech.engine"].includes(name)) attempt(() => offerVoices(true));
}

/** A voice belongs to one engine and one language. */
async function offerVoices(dropStranger = false) {
  const asked = () =>
    `?${new URLSearchParams({ engine: chosen("speech.engine"), language: chosen("understand.language") })}`;
  const query = asked();
  const { voices } = await get("settings/voices", query);
  const voice = settings.find(({ kind }) => kind === "voice");
  if (!voice || query !== asked()) return;
  voice.choices = voices;
  if (dropStranger && voice.source !== "fixed" && !voices.some(({ value }) => value === chosen(voice.name)))
    change(voice.name, voice.value ? "" : undefined);
  const hadFocus = document.activeElement?.id === `setting-${voice.name}`;
  document.getElementById(`setting-${voice.name}`)?.parentElement?.replaceWith(drawField(voice));
  if (hadFocus) byId(`setting-${voice.name}`).focus();
}

/** @param {Setting} setting */
function drawField(setting) {
  const { name, kind } = setting;
  const element = field(setting, changes.get(name), (value, redraw) => change(name, value, redraw));
  if (kind === "microphone" || kind === "speaker") addTest(element, kind, () => changes.get(name)?.toString());
  return element;
}

function drawRoomMenu() {
  const options = [new Option("This machine", "local"), ...rooms.map((name) => new Option(name))];
  const menu = Object.assign(el("select", "", ...options), { id: "settings-room", value: room });
  menu.addEventListener("change", () => {
    room = menu.value;
    attempt(async () => show(await load()));
  });
  const hint = "A node or a satellite by its name, or one of Home Assistant's own satellites by its area.";
  const title = Object.assign(el("label", "", "Room"), { htmlFor: menu.id });
  return el("div", "field whole", title, menu, el("p", "hint", hint));
}

function draw(focus = groups.contains(document.activeElement) ? document.activeElement?.id : undefined) {
  const group = (/** @type {[string, RegExp]} */ [title, names]) => {
    const fields = settings.filter(({ name }) => names.test(name)).map(drawField);
    return [el("h2", "", title), el("div", "card", names.test("room.") && drawRoomMenu(), ...fields)];
  };
  groups.replaceChildren(...GROUPS.flatMap(group));
  if (focus) document.getElementById(focus)?.focus();
}

/** @param {Refusal} why */
const notKept = ({ error, help }) =>
  notice(
    "bad",
    "The last change was not kept, and the settings are as before.",
    `${sentence(error)} ${sentence(help)}`,
  );

let drawnFrom = "";

/** @param {Routes["settings"]} answer */
function show(answer) {
  const edited = notice(
    "ask",
    "The settings file has changed since the bridge started.",
    undefined,
    button("Restart", save),
  );
  alerts.replaceChildren(
    ...(answer.failure ? [notKept(answer.failure)] : []),
    ...answer.problems.map(({ error, help }) => notice("warn", sentence(error), sentence(help))),
    ...(answer.edited ? [edited] : []),
  );
  const source = JSON.stringify([answer.settings, answer.rooms]);
  if (source === drawnFrom) return;
  drawnFrom = source;
  ({ settings, rooms } = answer);
  for (const setting of settings) if (setting.kind === "voice") setting.choices = [];
  draw();
  // Without the list, the voice in use is still shown.
  offerVoices().catch(() => {});
}

/** Waits until the change under way has been kept or given up. */
async function follow() {
  isBusy = true;
  let [said, seen] = ["", Date.now()];
  for (;;) {
    /** @type {Routes["settings"] | null} */
    const answer = await load().catch((error) => {
      // While it restarts there is no answer, or a proxy's.
      if (error instanceof Problem && [401, 403].includes(error.status)) throw error;
      return null;
    });
    if (answer?.stage === "ready") return answer;
    if (answer) seen = Date.now();
    const stage = answer?.stage ?? (Date.now() - seen > GONE_AFTER_MS ? "gone" : "trying");
    if (stage !== said) say(notice(stage === "gone" ? "bad" : "calm", ...STAGES[(said = stage)]));
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

async function save() {
  if (isBusy) return;
  isBusy = true;
  say(notice("calm", ...STAGES.checking));
  let outcome;
  try {
    await request("api/v1/settings", {
      method: "PATCH",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(Object.fromEntries(changes)),
      signal: AbortSignal.timeout(CHECK_DEADLINE_MS),
    });
    const answer = await follow();
    changes.clear();
    drawnFrom = "";
    show({ ...answer, failure: null });
    outcome = answer.failure ? notKept(answer.failure) : notice("good", "Saved, and in force.");
  } catch (error) {
    outcome = failure(error);
  }
  isBusy = false;
  say(outcome);
  Object.assign(outcome, { tabIndex: -1 }).focus({ preventScroll: true });
}

export async function refresh() {
  if (isBusy) return;
  try {
    const [asked, answer] = [room, await load()];
    if (isBusy || asked !== room) return;
    show(answer);
    if (answer.stage === "ready") return;
    // Another tab has made a change, or this one before it was reloaded.
    show(
      await follow().finally(() => {
        isBusy = false;
        say();
      }),
    );
  } catch (error) {
    // Every page says so when the bridge is out of reach.
    if (!(error instanceof Problem) || error.status) alerts.replaceChildren(failure(error));
  }
}

byId("settings").addEventListener("submit", (event) => {
  event.preventDefault();
  if (changes.size) save();
});

byId("settings-discard").addEventListener("click", () => {
  changes.clear();
  say();
  draw();
  attempt(offerVoices);
});
