// The trace of a turn that went to Claude.

import { BRIDGE_URL, browse } from "./rig.js";

await browse([BRIDGE_URL], async (ui, page) => {
  await ui.signIn();
  await ui.type(process.env.SENTENCE);
  await ui.traces("By Claude", /\$0\.0+[1-9]/, "1 request", "100 out", "Kitchen Light", "Seen to change");
  await page.getByText("What was sent").click();
  await ui.shows(page.locator("details details"), process.env.SENTENCE, "light.kitchen");
  await ui.type("compose a limerick about the porch");
  await ui.traces("limerick", "No answer.", "500");
});
