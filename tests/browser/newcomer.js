// A new owner has only what `scripts/start` printed: a command works, and so does a wake word of their choice.

import { BRIDGE_URL, browse, step } from "./rig.js";

await browse([BRIDGE_URL], async (ui, page) => {
  await ui.isAccessible();
  await ui.signIn();
  await ui.type("turn on the kitchen light");
  await ui.traces("turn on the kitchen light", "Done");

  await ui.open("Settings");
  await page.getByLabel("Wake word", { exact: true }).selectOption({ label: "Alexa" });
  await ui.button("Save and restart").click();
  await ui.says("Saved, and in force");
  await ui.open("Activity");
  step("waiting for the new wake word");
  await ui.traces(/lock the back door/i, "Done");
  await ui.isAccessible();
});
