// The live pages, on a phone in the dark, behind a proxy that adds a path prefix and signs the user in as Home
// Assistant's ingress does.

import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";

import { BRIDGE_TOKEN, BRIDGE_URL, PLAIN_HOST, browse, control, stateOf, step, until } from "./rig.js";

const PREFIX = "/api/hassio_ingress/abc/";

let cut = false;
const proxy = http.createServer((request, response) => {
  if (cut) return request.destroy();
  const headers = { ...request.headers, authorization: `Bearer ${BRIDGE_TOKEN}` };
  const onward = http.request(BRIDGE_URL + request.url.slice(PREFIX.length), { method: request.method, headers });
  onward.on("response", (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
  onward.on("error", () => response.destroy());
  response.on("close", () => onward.destroy());
  request.pipe(onward);
});
await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
const [secure, plain] = ["127.0.0.1", PLAIN_HOST].map((host) => `http://${host}:${proxy.address().port}${PREFIX}`);

await browse([secure, plain], async (ui, page) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: "dark" });
  const room = ui.rows("Rooms").first();
  await ui.shows(room, "Living Room", "Idle", "silent");
  await room.evaluate((row) => {
    const seen = (window.seen = { level: 0, wake: 0, states: [] });
    new MutationObserver(() => {
      const [level, wake] = row.querySelectorAll("progress");
      Object.assign(seen, { level: Math.max(seen.level, level.value), wake: Math.max(seen.wake, wake.value) });
      seen.states.push(row.querySelector(".tag").textContent);
    }).observe(row, { subtree: true, childList: true });
  });

  step("watching the room");
  await ui.traces(/turn on the kitchen light/i, "Done");
  const { level, wake, states } = await page.evaluate(() => window.seen);
  assert(level > 0.5 && wake > 0.1 && states.includes("Listening"), `${level}, ${wake}, ${[...new Set(states)]}`);
  await ui.tabTo(ui.rows("History").first().locator("summary"));
  await page.keyboard.press("Enter");
  await ui.traces("spoken from Living Room", "light.kitchen");
  await ui.isAccessible();
  await ui.shows(room, "Idle");
  await ui.button("Listen: Living Room").click();
  await ui.shows(room, "Listening");

  step("what can be said");
  await ui.open("What to say");
  const sentences = page.getByRole("list", { name: "Topics" }).getByRole("button");
  await sentences.first().waitFor();
  await ui.isAccessible();
  await page.getByRole("searchbox").fill("xylophone");
  await ui.says("No example matches");
  await page.getByRole("searchbox").fill("TIMER set");
  await sentences.first().click();
  await page.keyboard.press("Enter");
  await ui.traces("Scheduled");

  step("timers");
  await ui.type("turn on the porch light in two hours");
  await ui.type("remind me in three hours to feed <b>Rex</b> well");
  await ui.open("Timers");
  await ui.shows(ui.rows("Reminders").first(), "Feed <b>Rex</b> well");
  await ui.shows(ui.rows("Delayed commands").first(), /porch light/i);
  const left = page.locator("#timers .left");
  const before = await left.innerText();
  await until("the timer counts down", async () => (await left.innerText()) !== before);
  await ui.isAccessible();

  step("controls");
  await control("input_select.voice_privacy_level", "select_option", { option: "enhanced" });
  await ui.open("Health");
  await ui.says("Enhanced");
  assert(await ui.button("Sign out").isHidden());
  await ui.open("Activity");
  await ui.type("turn on the desk lamp");
  await ui.traces("turn on the desk lamp");
  await page.reload();
  await ui.traces("Words not kept", "Desk Lamp");
  await control("input_select.voice_privacy_level", "select_option", { option: "standard" });

  step("out of reach, and back");
  cut = true;
  proxy.closeAllConnections();
  await ui.says("Offline", "out of reach", "Words not kept");
  await ui.type("turn on the garage light");
  await ui.replies("did not answer");
  cut = false;
  await ui.says("Live");
  assert.equal(await stateOf("light.garage"), "off", "it must not be sent again unasked");
  await page.keyboard.press("Enter");
  await ui.traces("garage light", "Done");

  step("waiting for a fault");
  await ui.open("Health");
  await ui.shows(ui.rows("Parts").filter({ hasText: /^Microphone/ }), "To fix it:");
  await ui.isAccessible();

  step("over plain HTTP");
  await page.goto(plain);
  await ui.button("Hold to speak").click();
  await ui.replies("secure page", "HTTPS");
  await ui.type("turn off the garage light");
  await ui.traces("turn off the garage light", "Done");
});
