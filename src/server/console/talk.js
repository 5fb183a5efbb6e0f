// The microphone button: hold it and speak, or tap it to start and again to send. It never records unseen: leaving the
// page drops the recording.

import { send, tell } from "./composer.js";
import { byId, failure, notice } from "./dom.js";
import { pages } from "./pages.js";
import { obstacle, record } from "./recorder.js";
import { sentence } from "./words.js";

const TAP_MS = 350;
// People let go during their last syllable.
const TAIL_MS = 200;
const SHORTEST_SECONDS = 0.3;
// The bridge takes 30.
const LONGEST_SECONDS = 28;

const talk = byId("talk");
const clock = byId("talk-clock");

/** @typedef {{pressedAt: number, seconds: number, tapped: boolean, recording?: Awaited<ReturnType<typeof record>>}} Take */

/** @type {Take | null} */
let take = null;

const instruct = () =>
  take?.recording
    ? tell(notice("calm", "Listening…", take.tapped ? "Tap again to send." : "Let go to send."))
    : tell(notice("calm", "Opening the microphone…"));

/** @param {number} at The event's own time, as a busy page handles it late. */
async function press(at) {
  if (obstacle) return tell(notice("warn", sentence(obstacle.message), sentence(obstacle.help)));
  if (take) return finish();
  /** @type {Take} */
  const mine = (take = { pressedAt: at, seconds: 0, tapped: false });
  talk.ariaPressed = "true";
  instruct();
  let level = 0;
  try {
    mine.recording = await record((seconds, peak) => {
      mine.seconds = seconds;
      if (take !== mine) return;
      level = Math.max(peak, level * 0.98);
      talk.style.setProperty("--level", Math.sqrt(level).toFixed(1));
      const shown = `${seconds.toFixed(1)} s`;
      if (clock.textContent !== shown) clock.textContent = shown;
      if (seconds >= LONGEST_SECONDS) finish();
    });
    if (take === mine) instruct();
    else mine.recording.close();
  } catch (error) {
    if (take === mine) end();
    tell(failure(error));
  }
}

/** @param {number} at */
function release(at) {
  if (!take || take.tapped) return;
  take.tapped = at - take.pressedAt < TAP_MS;
  if (take.tapped) instruct();
  else finish();
}

function end() {
  const ended = take;
  take = null;
  talk.ariaPressed = "false";
  clock.textContent = "";
  return ended;
}

async function finish() {
  const { recording, seconds = 0 } = end() ?? {};
  if (!recording || seconds < SHORTEST_SECONDS) {
    recording?.close();
    return tell(notice("calm", "Nothing was recorded.", "Hold the button, and speak once it says Listening."));
  }
  await new Promise((resolve) => setTimeout(resolve, TAIL_MS));
  recording.close();
  await recording.wav().then(send, (error) => tell(failure(error)));
}

function cancel() {
  if (!take) return;
  end()?.recording?.close();
  tell(notice("calm", "The recording was dropped."));
}

if (obstacle) talk.classList.remove("primary");

talk.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  talk.setPointerCapture(event.pointerId);
  press(event.timeStamp);
});
talk.addEventListener("pointerup", (event) => release(event.timeStamp));
talk.addEventListener("pointercancel", cancel);
talk.addEventListener("contextmenu", (event) => event.preventDefault());

for (const type of /** @type {const} */ (["keydown", "keyup"])) {
  talk.addEventListener(type, (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) (type === "keydown" ? press : release)(event.timeStamp);
  });
}

// A screen reader or a switch sends a click with no press before it.
talk.addEventListener("click", (event) => {
  if (event.detail !== 0) return;
  press(event.timeStamp);
  release(event.timeStamp);
});

addEventListener("keydown", (event) => event.key === "Escape" && cancel());
document.addEventListener("visibilitychange", cancel);
pages.addEventListener("turned", cancel);
