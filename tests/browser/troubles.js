// A German home. The bridge was killed in the middle of a call, and has neither speech nor its sound card.

import { BRIDGE_URL, api, browse, hass, step } from "./rig.js";

await browse([BRIDGE_URL], async (ui) => {
  await ui.signIn();
  await ui.traces("turn on the coffee maker", "a call may have gone out");

  await api("rooms/local/say", { text: "Das Essen ist fertig." });
  await ui.open("Health");
  const [speech, speaker] = [/^Spoken replies/, /^Speaker/].map((hasText) => ui.rows("Parts").filter({ hasText }));
  for (const part of [speech, speaker]) await ui.shows(part, "To fix it");
  await ui.isAccessible();
  await hass("services/demo_home/fault", { entity_id: "tts.tone", kind: "none" });
  step("waiting for the sound card");
  for (const part of [speech, speaker]) await ui.shows(part, "Working");

  await ui.open("What to say");
  await ui.says(/Schalte .* ein/);
  step("waiting for an empty home");
  await ui.says("No device is exposed to voice");
  await ui.isAccessible();
});
