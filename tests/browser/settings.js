// An owner tries the sound devices, is refused, and changes the wake word and a room's limits.

import assert from "node:assert/strict";

import { BRIDGE_URL, HA_TOKEN, browse, step } from "./rig.js";

await browse([BRIDGE_URL], async (ui, page) => {
  const field = (label) => page.locator("#page-settings").getByLabel(label, { exact: true });
  const save = () => ui.button("Save and restart").click();
  await ui.signIn();
  await ui.open("Settings");
  await ui.says("From the settings file", "Set by HA_TOKEN, so it cannot be changed here");
  assert(await field("Access token").isDisabled());
  assert.equal(await field("Area").inputValue(), "Living Room");
  await field("Voice")
    .getByRole("option", { name: /ljspeech/i })
    .first()
    .waitFor({ state: "attached" });
  await ui.isAccessible();

  await ui.button("Test: speaker").click();
  await ui.says("A chime was played");
  await field("Microphone").selectOption("unplugged");
  await ui.button("Test: microphone").click();
  await ui.says("Cannot open the microphone");
  await ui.button("Discard").click();
  step("testing the microphone");
  await ui.button("Test: microphone").click();
  await ui.says("It hears sound");
  step("tested the microphone");

  await page.setViewportSize({ width: 320, height: 640 });
  await page.emulateMedia({ colorScheme: "dark" });
  await field("Wake word").selectOption({ label: "Alexa" });
  await field("Never allow").fill("light.porhc");
  await save();
  await ui.says("light.porhc, which this home lacks");
  await ui.isAccessible();
  await field("Never allow").fill("light.porch");
  await field("Room").selectOption("Kitchen");
  await page.locator("[id='setting-rooms.kitchen.access.own_area_only']").check();
  await save();
  await ui.says("Saved, and in force");

  await page.reload();
  await ui.button("Reset: Wake word").waitFor();
  assert.equal(await field("Wake word").inputValue(), "alexa");
  await field("Room").selectOption("Kitchen");
  await ui.button("Reset: Change only its own area").waitFor();
  assert(!(await page.content()).includes(HA_TOKEN));
  await ui.open("Activity");
  step("waiting for the new wake word");
  await ui.traces(/lock the back door/i, "Done");
});
