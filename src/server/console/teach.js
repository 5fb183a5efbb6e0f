// The Teach page: turns a missed sentence into a lesson. Whether a lesson makes sense is for the bridge to say.

import { get, post, remove } from "./api.js";
import { run } from "./composer.js";
import { badge, button, byId, el, failure, loader, notice, offer, show, titled } from "./dom.js";
import { home, nameOf } from "./home.js";
import { go } from "./pages.js";
import { counted, moment } from "./words.js";

const form = byId("lesson", HTMLFormElement);
const [isName, phrase, means, name] = ["kind-name", "phrase", "means", "name"].map((id) => byId(id, HTMLInputElement));
const target = byId("target", HTMLSelectElement);
const [note, chips] = [byId("lesson-note"), byId("words")];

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

/** @param {Lesson} lesson */
function drawLesson(lesson) {
  const forget = async () => {
    await remove(`lessons/${lesson.id}`);
    note.replaceChildren();
    await refresh();
  };
  return el("li", "", titled(lesson.phrase, meaning(lesson)), button("Forget", forget, { about: lesson.phrase }));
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

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (saving) return;
  saving = true;
  const said = phrase.value.trim();
  const lesson = isName.checked
    ? { phrase: name.value.trim(), [target.value.includes(".") ? "entity" : "area"]: target.value }
    : { phrase: said, means: means.value.trim() };
  try {
    await post("lessons", lesson);
    const triable = said.toLowerCase().includes(lesson.phrase.toLowerCase());
    const tryIt = triable && button("Try it now", () => run(said));
    note.replaceChildren(notice("good", "Learned", `“${lesson.phrase}” ${meaning({ id: 0, ...lesson })}.`, tryIt));
    for (const field of [phrase, means, name, target]) field.value = "";
    drawForm();
    if (tryIt) tryIt.focus();
    refresh();
  } catch (error) {
    note.replaceChildren(failure(error));
  }
  saving = false;
});
