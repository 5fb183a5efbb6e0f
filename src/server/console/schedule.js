// Timers, alarms, reminders and commands for later. Timers count down here between looks, so that a wrong clock on
// this device cannot matter.

import { get, remove } from "./api.js";
import { badge, button, byId, el, loader, mark, show, titled } from "./dom.js";
import { capital, countdown, moment, span } from "./words.js";

const [timerList, delayedList] = [byId("timers"), byId("delayed")];
const [alarmList, reminderList, repeatingList] = [byId("alarms"), byId("reminders"), byId("repeating")];

/** @type {Timer[]} */
let timers = [];
let fetchedAt = 0;

/** @param {string} route @param {string} about */
const cancel = (route, about) => button("Cancel", () => remove(`schedule/${route}`).then(refresh), { about });

/** @param {Timer} timer */
function drawTimer({ id, name, area, length_ms, paused, finished }) {
  const title = name ? capital(name) : "Timer";
  const detail = [span(length_ms), area, paused && "paused", finished && "finished"].filter(Boolean).join(" · ");
  const bar = Object.assign(el("progress"), { max: length_ms, ariaLabel: "Time left" });
  return el("li", "", titled(title, detail, bar), el("span", "left"), cancel(`timers/${id}`, title));
}

/** @param {Delayed} delayed */
function drawDelayed({ id, due, description, overdue }) {
  const title = titled(capital(description), overdue ? `${moment(due)} · still trying` : moment(due));
  return el("li", "", mark(overdue ? "warn" : "calm", "clock"), title, cancel(`delayed/${id}`, description));
}

/** @param {string} noun */
const drawAlarm =
  (noun) =>
  (/** @type {Alarm} */ { id, text, music, person, state, due, repeats, area }) => {
    const title = text ? capital(text) : noun;
    const detail = [due && moment(due), repeats, person && `for ${person}`, music && `with ${music}`, area];
    const said = [...detail, state !== "waiting" && state].filter(Boolean).join(" · ");
    const look = state === "waiting" ? "calm" : "warn";
    return el("li", "", mark(look, "clock"), titled(title, said), cancel(`alarms/${id}`, title));
  };

function tick() {
  timers.forEach(({ left_ms, paused }, at) => {
    const left = paused ? left_ms : left_ms - (Date.now() - fetchedAt);
    const row = timerList.children[at];
    row?.querySelector(".left")?.replaceChildren(countdown(left));
    row?.querySelector("progress")?.setAttribute("value", String(Math.max(0, left)));
  });
}

export const refresh = loader(
  async () => {
    const schedule = await get("schedule");
    [timers, fetchedAt] = [schedule.timers, Date.now()];
    // Without the time left, a row stays the same from one look to the next.
    const rows = timers.map((timer) => ({ ...timer, left_ms: 0 }));
    show(timerList, rows, drawTimer, ["No timers", "Say “set a pasta timer for ten minutes”."]);
    show(delayedList, schedule.delayed, drawDelayed, [
      "Nothing is waiting",
      "Say “turn off the lights in twenty minutes”.",
    ]);
    const { alarms, reminders, repeating, delayed } = schedule;
    show(alarmList, alarms, drawAlarm("Alarm"), ["No alarms", "Say “wake me at seven on weekdays”."]);
    show(reminderList, reminders, drawAlarm("Reminder"), ["No reminders", "Say “remind me at five to call Sam”."]);
    show(repeatingList, repeating, drawAlarm("Command"), [
      "Nothing repeats",
      "Say “turn on the porch light at sunset every day”.",
    ]);
    badge("timers", [timers, alarms, reminders, repeating, delayed].flat().length);
    tick();
  },
  timerList,
  alarmList,
  reminderList,
  repeatingList,
  delayedList,
);

setInterval(tick, 500);
