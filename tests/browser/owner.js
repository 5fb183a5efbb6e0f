// An owner signs in, types, speaks, reads traces and teaches. One lamp's name begins with the HTML in MARKUP.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { BRIDGE_TOKEN, BRIDGE_URL, api, browse, control, stateOf, step, until } from "./rig.js";

const { MARKUP, SPEECH } = process.env;

// A WAV file has its bytes a second at offset 28.
const speech = readFileSync(SPEECH);
const speechSeconds = speech.length / speech.readUInt32LE(28);

await browse([BRIDGE_URL], async (ui, page) => {
  step("signing in");
  for (const wrong of ["“pasted”", "not-the-token"]) {
    await ui.signIn(wrong);
    await ui.says("does not accept that token");
  }
  await ui.isAccessible();
  await ui.signIn(` ${BRIDGE_TOKEN} `);
  await ui.says("Live", "Nothing here yet");
  await page.reload();
  await ui.says("Live");
  assert.equal(await page.evaluate(() => localStorage.length), 0, "the token outlives the tab unasked");

  step("a dry run, by keyboard alone");
  const dryRun = page.getByRole("switch", { name: "Dry run" });
  await ui.tabTo(dryRun);
  await page.keyboard.press("Space");
  await page.keyboard.press("/");
  await page.keyboard.type("set the floor lamp to 40 percent\n");
  await ui.traces("Dry run", "Floor Lamp", "Not sent");
  assert.equal(await stateOf("light.floor_lamp"), "off");
  await dryRun.uncheck();

  step("typing, and reading the trace");
  await ui.button("Use again").click();
  await page.keyboard.press("Enter");
  await ui.traces(
    "Done",
    "typed",
    "By the rules",
    "light.turn_on light.floor_lamp brightness_pct=40",
    "Seen to change",
  );
  await ui.shows(ui.rows("History").first().locator(".plan"), /floor lamp to 40/i);
  await ui.traces(/Act \d/, /\d m?s in all/);
  assert.equal(await stateOf("light.floor_lamp"), "on");
  await page.getByLabel("Spoken in").selectOption("Bedroom");
  await ui.type("turn on the lights");
  await ui.traces("from Bedroom", "light.bedroom");
  await ui.type("lock the back door");
  await ui.traces("Failed", "jammed");
  await ui.type("unlock the front door");
  assert.equal(await stateOf("lock.front_door"), "locked");
  await ui.button("Yes").click();
  await ui.traces("lock.unlock", "Seen to change");

  step("speaking");
  const talk = ui.button("Hold to speak");
  await talk.click();
  await ui.replies("may not use the microphone");
  await page.context().grantPermissions(["microphone"]);
  const recorded = () =>
    until(
      "enough is recorded",
      async () => parseFloat(await page.locator("#talk-clock").innerText()) > speechSeconds + 0.3,
    );
  await talk.click();
  await ui.replies("Listening");
  await page.keyboard.press("Escape");
  await ui.replies("dropped");
  await talk.focus();
  await page.keyboard.down("Space");
  await recorded();
  await page.keyboard.up("Space");
  await ui.traces(/turn on the kitchen light/i, "spoken", /Transcribe \d/, "Seen to change");
  assert.equal(await stateOf("light.kitchen"), "on");
  await talk.hover();
  await page.mouse.down();
  await recorded();
  await page.mouse.up();
  await ui.traces(/turn on the kitchen light/i, "Already so");

  step("teaching a sentence");
  await ui.type("wakey wakey");
  await ui.traces("Not understood", "Nothing was called");
  await ui.button("Teach what it means").click();
  assert.equal(await page.getByLabel("When someone says").inputValue(), "wakey wakey");
  await page.keyboard.type("frobnicate the gizmo\n");
  await page.locator("#lesson-note .bad").waitFor();
  await page.getByLabel("It means").fill("turn on the coffee maker");
  await page.keyboard.press("Enter");
  await ui.shows(ui.rows("Lessons").first(), "wakey wakey", "turn on the coffee maker");
  assert.equal(await stateOf("switch.coffee_maker"), "off");
  await page.keyboard.press("Enter");
  await ui.traces("wakey wakey", "your own sentences", "Seen to change");
  assert.equal(await stateOf("switch.coffee_maker"), "on");

  step("teaching a name, from the missed sentences");
  await control("input_boolean.voice_learning_mode", "turn_on");
  await ui.open("Teach");
  await ui.says("Nothing was missed");
  await ui.open("Activity");
  await ui.type("turn off the glow worm");
  await ui.open("Teach");
  await ui.button("Teach: turn off the glow worm").click();
  await page.getByRole("radio", { name: "A name" }).check();
  for (const word of ["glow", "worm"]) await ui.button(word).click();
  await page.getByLabel("Stands for").selectOption("light.desk_lamp");
  await ui.isAccessible();
  await ui.button("Save lesson").click();
  await ui.says("is a name for Desk Lamp", "Nothing was missed");
  await ui.button("Try it now").click();
  await ui.traces("glow worm", "Desk Lamp", "Seen to change");
  assert.equal(await stateOf("light.desk_lamp"), "off");
  await ui.open("Teach");
  await ui.button("Forget: wakey wakey").click();
  await until("one lesson is left", async () => (await api("lessons")).lessons.length === 1);
  await ui.open("Activity");
  await ui.type("wakey wakey");
  await ui.traces("Not understood");

  step("HTML stays text");
  await ui.type(MARKUP);
  await ui.traces(MARKUP);
  await ui.open("Teach");
  await ui.shows(ui.rows("Missed sentences").first(), MARKUP);
  await ui.button(`Teach: ${MARKUP}`).click();
  await page.keyboard.type("turn on all the lights\n");
  await ui.shows(page.getByRole("list", { name: "Lessons" }), MARKUP);
  assert((await page.getByLabel("Stands for").textContent()).includes(`${MARKUP} Lamp`));
  await ui.button("Try it now").click();
  await ui.traces("Done", `${MARKUP} Lamp`);
  assert.equal(await page.locator("main b, main img[src=x]").count(), 0);
  await control("input_boolean.voice_learning_mode", "turn_off");
  await ui.isAccessible();

  step("older turns, erasing and signing out");
  for (let count = await ui.rows("History").count(); count < 27; count++) await ui.type("what time is it");
  await page.reload();
  await ui.button("Show older").click();
  await ui.shows(ui.rows("History").nth(26), "set the floor lamp to 40 percent");
  await ui.open("Health");
  await ui.button("Erase history…").click();
  await page.keyboard.press("Escape");
  await ui.open("Activity");
  await ui.traces("what time is it");
  await ui.open("Health");
  await ui.button("Erase history…").click();
  await ui.button("Erase").click();
  await ui.says("The history is erased");
  await ui.button("Sign out").click();
  await ui.says("Sign in to voice-bridge");
  await ui.signIn();
  await ui.open("Activity");
  await ui.says("Nothing here yet");
});
