// Downloads a backup, and restores one after showing what that would do. The bridge checks the file.

import { request } from "./api.js";
import { button, byId, el, failure, notice } from "./dom.js";
import { counted, moment } from "./words.js";

/**
 * @typedef {Record<"lessons" | "alarms" | "timers" | "delayed" | "turns", number>
 *   & Record<"removed" | "past" | "need_a_yes" | "too_many", number> & {made: string, restarts: boolean}} Restored
 */

const DEADLINE_MS = 300_000;

const note = el("div");
note.role = "status";
const picker = Object.assign(el("input"), { type: "file", accept: ".zip,application/zip", hidden: true });

/** @param {string} doing @param {() => Promise<HTMLElement>} work */
async function report(doing, work) {
  note.replaceChildren(el("p", "quiet", doing));
  note.replaceChildren(await work().catch(failure));
}

const download = () =>
  report("Making the backup…", async () => {
    const response = await request("api/v1/backup", { signal: AbortSignal.timeout(DEADLINE_MS) });
    const name = response.headers.get("Content-Disposition")?.split('"')[1] ?? "voice-bridge.zip";
    const href = URL.createObjectURL(await response.blob());
    Object.assign(el("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DEADLINE_MS);
    return notice("good", `Downloaded ${name}`, "It holds what was said, so keep it private.");
  });

/** @param {File} file @param {boolean} dryRun @returns {Promise<Restored>} */
async function send(file, dryRun) {
  const headers = { "Content-Type": "application/zip" };
  const init = { method: "POST", body: file, headers, signal: AbortSignal.timeout(DEADLINE_MS) };
  return (await request(`api/v1/restore?dry_run=${dryRun}`, init)).json();
}

/** @param {Restored} restored */
function describe({ lessons, alarms, timers, delayed, turns, removed, past, need_a_yes, too_many, restarts }) {
  const kept = [counted(lessons, "lesson"), counted(alarms, "alarm"), counted(timers, "timer")];
  return [
    `${kept.join(", ")}, ${counted(delayed, "delayed command")} and ${counted(turns, "turn")}.`,
    removed && `Lessons and alarms that it does not have are removed: ${removed}.`,
    past && `Left out, as their time has passed: ${past}.`,
    need_a_yes && `Left out, as they open the house and need a new yes: ${need_a_yes}.`,
    too_many && `Left out, as the schedule is full: ${too_many}.`,
    restarts && "The bridge starts afresh to take on its settings.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {File} file */
const restore = (file) =>
  report("Restoring…", async () => notice("good", "Restored", describe(await send(file, false))));

picker.addEventListener("change", () => {
  const file = picker.files?.[0];
  picker.value = "";
  if (!file) return;
  report("Checking the backup…", async () => {
    const preview = await send(file, true);
    const choices = [
      button("Cancel", () => note.replaceChildren()),
      button("Restore", () => restore(file), { classes: "danger" }),
    ];
    const title = `Restore this backup (${moment(preview.made)})?`;
    return notice("ask", title, describe(preview), el("div", "actions", ...choices));
  });
});

const about = "Lessons, alarms, timers, delayed commands, history and the console's settings, with no token or key.";
const actions = [button("Download a backup", download), button("Restore a backup…", () => picker.click())];
byId("backup").append(el("div", "card form", el("p", "quiet", about), el("div", "actions", ...actions, picker), note));
