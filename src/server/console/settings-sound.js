// Tries the microphone or the speaker that is chosen, before it is saved.

import { post } from "./api.js";
import { button, el, failure, notice } from "./dom.js";

const DEADLINE_MS = 30_000;
const FLOOR_DB = -60;
/** Speech that peaks below this is seldom understood. */
const FAINT_DB = -40;

/** @param {string} what @param {string} [device] */
const start = (what, device) => post(`settings/test/${what}`, { device }, AbortSignal.timeout(DEADLINE_MS));

/** @param {HTMLElement} result @param {string} [device] */
async function tryMicrophone(result, device) {
  const reader = (await start("microphone", device)).body?.pipeThrough(new TextDecoderStream()).getReader();
  const bar = Object.assign(el("progress"), { ariaLabel: "Level", value: 0 });
  result.replaceChildren(notice("ask", "Say something…", undefined, bar));
  let [rest, loudest] = ["", FLOOR_DB];
  for (let read; (read = await reader?.read().catch(() => null)) && !read.done;) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    for (const level of lines) {
      const decibels = Math.max(FLOOR_DB, 20 * Math.log10(Number(level)));
      bar.value = 1 - decibels / FLOOR_DB;
      loudest = Math.max(loudest, decibels);
    }
  }
  if (loudest === FLOOR_DB) return notice("warn", "It heard nothing.", "Check its mute switch, or choose another.");
  const peak = `The loudest sound was ${Math.round(loudest)} dB.`;
  return loudest < FAINT_DB ? notice("warn", "It is very faint.", peak) : notice("good", "It hears sound.", peak);
}

/** @param {HTMLElement} _result @param {string} [device] */
async function trySpeaker(_result, device) {
  await start("speaker", device);
  return notice("good", "A chime was played.", "If you heard nothing, check the volume or choose another.");
}

/**
 * @param {HTMLElement} field
 * @param {"microphone" | "speaker"} kind
 * @param {() => string | undefined} chosen The device, unless it is the one in use.
 */
export function addTest(field, kind, chosen) {
  const result = Object.assign(el("div"), { role: "status" });
  const run = async () => {
    if (test.ariaDisabled) return;
    test.ariaDisabled = "true";
    result.replaceChildren();
    result.replaceChildren(await (kind === "speaker" ? trySpeaker : tryMicrophone)(result, chosen()).catch(failure));
    test.ariaDisabled = null;
  };
  const test = button("Test", run, { about: kind });
  field.querySelector(".actions")?.prepend(test);
  field.append(result);
}
