// The console as Home Assistant shows it: in a frame, under a path prefix, over plain HTTP, and with no token.

import assert from "node:assert/strict";

import { BRIDGE_URL, PLAIN_HOST, browse } from "./rig.js";

await browse([BRIDGE_URL.replace("127.0.0.1", PLAIN_HOST)], async (ui, page) => {
  const [frame] = page.mainFrame().childFrames();
  ui.page = Object.assign(frame, { keyboard: page.keyboard });
  await ui.says("Live");
  await ui.traces(/lock the back door/i, "Done");
  assert(await ui.button("Sign out").isHidden());
  await ui.type("turn on the kitchen light");
  await ui.traces("turn on the kitchen light", "Done");
});
