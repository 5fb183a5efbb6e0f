// A node in the kitchen, and a satellite that never answers, on the narrowest phone. Then the bridge stops.

import assert from "node:assert/strict";

import { BRIDGE_URL, browse, step, until } from "./rig.js";

await browse([BRIDGE_URL], async (ui, page) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await ui.signIn();
  const room = (name) => ui.rows("Rooms").filter({ hasText: name });
  const [node, part] = [room("Kitchen"), ui.rows("Parts").filter({ hasText: "Nodes and satellites" })];
  await ui.shows(node, /^Kitchen\s+Idle/, "silent");
  await ui.shows(room("Conservatory"), "Offline", "satellite is not connected");
  const lines = await page
    .getByText("Conservatory", { exact: true })
    .first()
    .evaluate((name) => {
      const range = document.createRange();
      range.selectNodeContents(name);
      return range.getClientRects().length;
    });
  assert.equal(lines, 1, "a name is not broken");

  step("watching the meter");
  await ui.shows(node, /-\d+ dB/);

  step("announcing");
  await page.getByLabel("Announce in").selectOption("Kitchen");
  await page.getByLabel("Announcement").fill("Dinner is ready.");
  await ui.button("Announce").click();
  await ui.says("Sent to Kitchen");

  await ui.shows(node, "Fault", /Microphone\s+–/);
  await ui.isAccessible();
  await ui.open("Health");
  await ui.shows(part, /in the room Kitchen, .*microphone/i, "To fix it");

  step("waiting for the node to go");
  await ui.shows(part, /the room Kitchen is offline/i);
  await ui.isAccessible();
  await ui.open("Activity");
  await ui.shows(node, "Offline");
  await page.setViewportSize({ width: 1200, height: 800 });
  await ui.isAccessible();
  await ui.tap("Remove: Kitchen");
  await until("its row has gone", async () => (await node.count()) === 0);
  await ui.open("Health");
  await ui.shows(page.getByRole("list", { name: "Parts" }), "Working");

  step("waiting for the bridge to stop");
  await ui.shows(page.locator("#verdict"), "not known");
  assert.equal(await page.locator("#page-health .good").count(), 0);
  await ui.isAccessible();
});
