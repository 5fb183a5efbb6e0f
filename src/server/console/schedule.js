// Timers, alarms, reminders and commands for later. They count down here between looks, so that a wrong clock on this
// device cannot matter.

import { get, post, remove } from "./api.js";
import { badge, byId, el, loader, mark, notice, show, titled, toast } from "./dom.js";
import { guarded, removal } from "./removal.js";
import { capital, countdown, moment, span, timeZone } from "./words.js";

const [timerList, delayedList, failedList] = [byId("timers"), byId("delayed"), byId("failed")];
const [alarmList, reminderList, repeatingList] = [byId("alarms"), byId("reminders"), byId("repeating")];

/** @type {Map<string, {left_ms: number, paused?: boolean}>} What counts down, by its route. */
let running = new Map();
let fetchedAt = 0;

/** @param {(string | false | null | undefined)[]} parts */
const joined = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {string[]} conditions */
const onlyIf = (conditions) => conditions.length > 0 && `Only ${conditions.join(" and ")}`;

/** @param {string} route @param {string} about */
const cancel = (route, about) =>
  removal("Cancel", about, {
    async remove() {
      const { ok } = await remove(`schedule/${route}`);
      if (!ok) toast(notice("warn", "That was no longer waiting.", "The history shows whether it ran."));
      return ok;
    },
    undo: () => post(`schedule/${route}/restore`),
    refresh,
  });

/** @param {string} about @param {() => Promise<unknown>} action */
const stop = (about, action, label = "Stop") => guarded(label, about, () => action().then(refresh));

/** @param {string} route @param {import("./dom.js").Child[]} children */
function counting(route, ...children) {
  const row = el("li", "counting", ...children);
  row.dataset.route = route;
  return row;
}

/** @param {Timer & {onDevice: boolean}} timer Its `due` is in words. */
function drawTimer({ id, name, area, length_ms, due, paused, finished, ringing, onDevice }) {
  const [title, route] = [name ? capital(name) : "Timer", `timers/${id}`];
  const setFor = `Set for ${span(length_ms)}`;
  if (finished) {
    const state = el("span", `tag ${ringing ? "bad" : "warn"}`, ringing ? "Ringing" : "Nobody answered");
    const end = stop(title, () => remove(`schedule/${route}`), ringing ? "Stop" : "Dismiss");
    return el("li", "counting", titled(title, joined(setFor, area, `ended ${due}`)), state, end);
  }
  const detail = joined(setFor, area, paused ? "paused" : `ends ${due}`, onDevice && "on a Home Assistant device");
  const bar = Object.assign(el("progress"), { max: length_ms, ariaLabel: "Time left" });
  return counting(route, titled(title, detail, bar), el("span", "left"), !onDevice && cancel(route, title));
}

/** @param {Delayed} delayed Its `due` is in words. */
function drawDelayed({ id, due, description, conditions, overdue }) {
  const title = titled(capital(description), onlyIf(conditions), due);
  const state = overdue ? el("span", "tag warn", "Still trying") : el("span", "left");
  return counting(`delayed/${id}`, title, state, cancel(`delayed/${id}`, description));
}

/** @param {FailedDelayed} failed Its `at` is in words. */
const drawFailed = ({ at, description, reply }) =>
  el("li", "", mark("bad"), titled(capital(description) || "Words not kept", reply, at));

/** @param {string} noun */
const drawAlarm =
  (noun) =>
  (/** @type {Alarm} */ { id, text, music, person, state, due, repeats, area, conditions }) => {
    const [title, route, waits] = [text ? capital(text) : noun, `alarms/${id}`, state === "waiting"];
    const said = joined(due, repeats, person && `for ${person}`, music && `with ${music}`, area, !waits && state);
    const end = waits
      ? cancel(route, title)
      : stop(title, () => post(`schedule/${route}/stop`), state === "missed" ? "Dismiss" : "Stop");
    return el("li", "", mark(waits ? "calm" : "warn", "clock"), titled(title, onlyIf(conditions), said), end);
  };

function tick() {
  for (const row of [...timerList.querySelectorAll("li"), ...delayedList.querySelectorAll("li")]) {
    const counted = running.get(row.dataset.route ?? "");
    if (!counted) continue;
    const left = Math.max(0, counted.left_ms - (counted.paused ? 0 : Date.now() - fetchedAt));
    row.querySelector(".left")?.replaceChildren(countdown(left));
    const bar = row.querySelector("progress");
    // Time may have been added.
    if (bar) Object.assign(bar, { max: Math.max(bar.max, left), value: left });
  }
}

/**
 * With its time in words and without the time left, a row stays the same from one look to the next.
 * @template {{due: string | null}} Item
 * @param {Item} item
 */
const steady = (item) => ({ ...item, due: item.due && moment(item.due), left_ms: 0 });

export const refresh = loader(
  async () => {
    const { timers, device_timers, alarms, reminders, repeating, delayed, missed } = await get("schedule");
    fetchedAt = Date.now();
    running = new Map();
    for (const timer of [...timers, ...device_timers]) running.set(`timers/${timer.id}`, timer);
    for (const command of delayed) running.set(`delayed/${command.id}`, command);
    const rows = [...timers, ...device_timers].map((timer, at) => ({
      ...steady(timer),
      onDevice: at >= timers.length,
    }));
    show(timerList, rows, drawTimer, ["No timers", "Say “set a pasta timer for ten minutes”."]);
    show(delayedList, delayed.map(steady), drawDelayed, [
      "Nothing is waiting",
      "Say “turn off the lights in twenty minutes”.",
    ]);
    show(alarmList, alarms.map(steady), drawAlarm("Alarm"), ["No alarms", "Say “wake me at seven on weekdays”."]);
    show(reminderList, reminders.map(steady), drawAlarm("Reminder"), [
      "No reminders",
      "Say “remind me at five to call Sam”.",
    ]);
    show(repeatingList, repeating.map(steady), drawAlarm("Command"), [
      "Nothing repeats",
      "Say “turn on the porch light at sunset every day”.",
    ]);
    show(
      failedList,
      missed.map((failed) => ({ ...failed, at: moment(failed.at) })),
      drawFailed,
    );
    failedList.hidden = byId("failed-title").hidden = !missed.length;
    byId("zone").textContent = `Times are the home's, in ${timeZone.replaceAll("_", " ")}.`;
    badge("timers", [rows, alarms, reminders, repeating, delayed].flat().length);
    tick();
  },
  timerList,
  alarmList,
  reminderList,
  repeatingList,
  delayedList,
);

setInterval(tick, 500);
