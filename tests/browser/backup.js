// An owner downloads a backup, loses a lesson, picks the wrong file, and then gets the lesson back.

import assert from "node:assert/strict";

import { BRIDGE_TOKEN, BRIDGE_URL, browse } from "./rig.js";

async function api(method, route, body) {
  const headers = { Authorization: `Bearer ${BRIDGE_TOKEN}`, "Content-Type": "application/json" };
  const response = await fetch(`${BRIDGE_URL}api/v1/${route}`, { method, headers, body: JSON.stringify(body) });
  assert(response.ok, route);
  return response.json().catch(() => null);
}

await browse([BRIDGE_URL, `blob:${BRIDGE_URL}`], async (ui, page) => {
  const lesson = await api("POST", "lessons", { phrase: "beacon", entity: "light.porch" });
  await ui.signIn();
  await ui.open("Health");
  const [download] = await Promise.all([page.waitForEvent("download"), ui.button("Download a backup").click()]);
  assert.match(download.suggestedFilename(), /^voice-bridge-[\d-]+\.zip$/);
  await api("DELETE", `lessons/${lesson.id}`);

  async function pick(file) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), ui.button("Restore a backup…").click()]);
    await chooser.setFiles(file);
  }
  await pick({ name: "photos.zip", mimeType: "application/zip", buffer: Buffer.from("PK") });
  await ui.says("not a backup", "Nothing was changed");
  await pick(await download.path());
  await ui.says("Restore this backup", "1 lesson");
  await page.setViewportSize({ width: 320, height: 700 });
  await ui.isAccessible();
  assert.deepEqual((await api("GET", "lessons")).lessons, []);
  await ui.button("Restore").click();
  await ui.says("Restored");
  assert.equal((await api("POST", "turns", { text: "is the beacon on" })).outcome, "answered");
});
