// The Teach page: turns a missed sentence into a lesson. Whether a lesson makes sense is for the bridge to say.

import { Problem, get, post, remove } from "./api.js";
import { run } from "./composer.js";
import { badge, button, byId, el, failure, loader, notice, offer, show, titled } from "./dom.js";
import { home, nameOf } from "./home.js";
import { go } from "./pages.js";
import { removal } from "./removal.js";
import { counted, moment, sentence } from "./words.js";

const form = byId("lesson", HTMLFormElement);
const [isName, phrase, means, name] = ["kind-name", "phrase", "means", "name"].map((id) => byId(id, HTMLInputElement));
const target = byId("target", HTMLSelectElement);
const [note, chips] = [byId("lesson-note"), byId("words")];
const forgetDialog = byId("forget-dialog", HTMLDialogElement);

let saving = false;

/** Opens the form on a sentence, with the bridge's guess if it has one. @param {string} text */
export function teach(text, guess = "") {
  form.reset();
  phrase.value = text;
  means.value = guess;
  note.replaceChildren();
  drawForm();
  go("teach", means);
}

/** A missed sentence may be in the form. */
export function clear() {
  form.reset();
  note.replaceChildren();
  drawForm();
}

function drawForm() {
  for (const kind of ["name", "sentence"]) {
    const fields = byId(`${kind}-fields`, HTMLFieldSetElement);
    fields.hidden = fields.disabled = isName.checked !== (kind === "name");
  }
  chips.replaceChildren(...(phrase.value.match(/[\p{L}\p{M}\p{N}'’-]+/gu) ?? []).map(chip));
}

/** A word of the sentence, which a tap puts into the name. @param {string} word */
function chip(word) {
  const element = button(word, () => {
    element.ariaPressed = String(element.ariaPressed !== "true");
    name.value = [...chips.querySelectorAll("[aria-pressed=true]")].map((picked) => picked.textContent).join(" ");
  });
  element.ariaPressed = "false";
  return element;
}

export function drawTargets() {
  /** @param {string} label @param {HTMLOptionElement[]} options */
  const group = (label, options) => Object.assign(el("optgroup", "", ...options), { label });
  const devices = home.entities.map(({ id, name, area }) => new Option(area ? `${name} (${area})` : name, id));
  const rooms = home.areas.map(({ id, name }) => new Option(name, id));
  offer(target, [new Option("Choose a device or a room", ""), group("Devices", devices), group("Rooms", rooms)]);
}

/** @param {Missed} missed */
function drawMissed({ text, at, times, means: guess }) {
  const when = `${counted(times, "time")} · ${moment(at)}`;
  const detail = guess ? `May mean “${guess}” · ${when}` : when;
  return el(
    "li",
    "",
    titled(text, detail),
    button("Teach", () => teach(text, guess), { about: text }),
  );
}

/** @param {Lesson} lesson */
const meaning = ({ means, entity, area }) =>
  means ? `means “${means}”` : `is a name for ${nameOf(entity ?? area ?? "")}`;

/** Asks first, if taught sentences need this name. @param {Lesson} lesson @returns {Promise<boolean>} */
async function mayForget({ phrase, used_by: users = [] }) {
  if (!users.length) return true;
  const sentences = users.map((text) => `“${text}”`).join(", ");
  byId("forget-note").textContent = `Without “${phrase}”, these lessons may stop working: ${sentences}.`;
  forgetDialog.returnValue = "keep";
  forgetDialog.showModal();
  await new Promise((resolve) => forgetDialog.addEventListener("close", resolve, { once: true }));
  return forgetDialog.returnValue === "forget";
}

/** @param {Lesson} lesson */
function drawLesson(lesson) {
  const { id, phrase, entity, area, means, fault } = lesson;
  const forget = removal("Forget", phrase, {
    async remove() {
      return (await mayForget(lesson)) && (await remove(`lessons/${id}`)).ok;
    },
    undo: () => post("lessons", { phrase, entity, area, means }),
    refresh,
  });
  const broken = fault && el("p", "trouble", `This no longer works. ${sentence(fault)}`);
  return el("li", "", titled(phrase, meaning(lesson), broken), forget);
}

export const refresh = loader(
  async () => {
    const [{ missed }, { lessons }, { learning, privacy }] = await Promise.all([
      get("missed"),
      get("lessons"),
      get("controls"),
    ]);
    /** @type {[string, string]} */
    const none =
      learning && privacy !== "enhanced"
        ? ["Nothing was missed", "Sentences that the bridge does not understand, or has to guess at, gather here."]
        : [
            "Missed sentences are not being kept",
            "That needs learning mode on in Home Assistant, and a privacy level that keeps words.",
          ];
    show(byId("missed"), missed, drawMissed, none);
    show(byId("lessons"), lessons, drawLesson, [
      "No lessons yet",
      "What you teach is listed here, where you can take it back.",
    ]);
    badge("teach", missed.length);
  },
  byId("missed"),
  byId("lessons"),
);

form.addEventListener(
  "change",
  (event) => event.target instanceof HTMLInputElement && event.target.type === "radio" && drawForm(),
);

/** @param {boolean} replace Whether it may take the place of something that works. */
async function save(replace) {
  if (saving) return;
  saving = true;
  const said = phrase.value.trim();
  const lesson = isName.checked
    ? { phrase: name.value.trim(), [target.value.includes(".") ? "entity" : "area"]: target.value }
    : { phrase: said, means: means.value.trim() };
  try {
    await post("lessons", { ...lesson, replace });
    const triable = said.toLowerCase().includes(lesson.phrase.toLowerCase());
    const tryIt = triable && button("Try it now", () => run(said));
    note.replaceChildren(notice("good", "Learned", `“${lesson.phrase}” ${meaning({ id: 0, ...lesson })}.`, tryIt));
    for (const field of [phrase, means, name, target]) field.value = "";
    drawForm();
    if (tryIt) tryIt.focus();
    refresh();
  } catch (error) {
    const displaces = error instanceof Problem && error.status === 409;
    const anyway = button("Replace it", () => save(true));
    note.replaceChildren(
      displaces ? notice("warn", sentence(error.message), "Nothing is saved yet.", anyway) : failure(error),
    );
  }
  saving = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(false);
});

// A warning holds only for the lesson that it was about.
form.addEventListener("input", () => note.querySelector(".warn")?.remove());
