// A day's use on the narrowest phone, with a second tab open. The home is in Berlin and the browser is not. Its coffee
// maker raises an error, and its garage light is unavailable.

import assert from "node:assert/strict";

import { BRIDGE_URL, api, browse, control, hass, step, until } from "./rig.js";

const ask = (text, area) => api("turns", { text, area });

await browse([BRIDGE_URL], async (ui, page) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await ui.signIn();
  await ui.says("Live");
  const list = (name) => page.getByRole("list", { name, exact: true });

  /** The second tap comes once the first has had its effect. */
  async function doubleTap(name) {
    await ui.tap(name);
    const undo = ui.button(name.replace(/^\w+/, "Undo"));
    const { x, y, width, height } = await undo.boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    for (const move of ["down", "up"]) await page.mouse[move]({ clickCount: 2 });
    return undo;
  }

  step("a trace says what happened");
  await ui.type("turn on the coffee maker");
  await ui.traces("Failed", /Called\s+Coffee Maker/, "Coffee Maker did not answer");
  await ui.type("turn on the garage light and the kitchen light");
  await ui.traces("Partly done", /Called\s+Kitchen Light/, /Not sent\s+Garage Light/, "unavailable");
  await ui.isAccessible();
  await ask("turn on the coffee maker in one second", "Kitchen");
  await until("it has been tried", async () => (await list("History").locator(".turn").count()) === 4);
  await ui.rows("History").first().locator("summary").click();
  await ui.traces(/Due\s/, "set earlier from Kitchen");

  step("Yes and No count down, and go");
  await ui.type("unlock the front door");
  await ui.replies(/1?\d s/, "Yes");
  await ui.traces("Nothing was called", /Not sent\s+Front Door/);
  await ui.isAccessible();
  await page.evaluate(() => {
    const now = Date.now;
    Date.now = () => now() + 15_000;
  });
  await ui.replies("The time to answer is over");
  assert.equal(await ui.button("Yes").count(), 0);

  step("searching the history");
  const found = async (count, ...words) => {
    await until(`${count} turns are found`, async () => (await list("History").locator(".turn").count()) === count);
    await ui.shows(list("History"), ...words);
  };
  await page.getByLabel("Outcome").selectOption("Went wrong");
  await found(3, "garage light");
  await page.getByLabel("Search the history").fill("COFFEE");
  await found(2, "turn on the coffee maker");
  await page.getByLabel("Room", { exact: true }).selectOption("Kitchen");
  await found(1, "coffee maker");
  await page.getByLabel("Day", { exact: true }).selectOption({ index: 4 });
  await found(0, "No turn matches");

  step("timers and delayed commands");
  await ask("set a pasta timer for 20 minutes");
  await ask("set a rice timer for 50 minutes");
  await ask("add 10 minutes to the pasta timer");
  await ask("if the front door is locked, turn off the porch light in two hours");
  await ask("remind me every day at noon to feed the cat");
  await ui.open("Timers");
  const pasta = ui.rows("Timers").first();
  await ui.shows(pasta, "Pasta", "Set for 20 minutes", /ends .*GMT\+[12]/, /(30|2\d):\d\d\s+Cancel/);
  assert(await pasta.locator("progress").evaluate((bar) => bar.max > 20 * 60_000));
  await ui.shows(ui.rows("Delayed commands").first(), /Only if .*front door is locked/i, /[12]:\d\d:\d\d/);
  await ui.shows(list("Not carried out"), "Turn on the coffee maker", "error");
  await ui.says("Europe/Berlin");

  step("a double tap cancels one, and it can be undone");
  const names = async () => (await api("schedule")).timers.map(({ name }) => name).join();
  const undo = await doubleTap("Cancel: Pasta");
  assert.equal(await names(), "rice");
  await undo.press("Enter");
  await until("the timer is back", async () => (await names()) === "pasta,rice");
  for (const [name, kind] of [
    ["turn off the porch light", "delayed"],
    ["Feed the cat", "reminders"],
  ]) {
    const [before] = (await api("schedule"))[kind];
    const undo = await doubleTap(`Cancel: ${name}`);
    assert.deepEqual((await api("schedule"))[kind], []);
    await undo.press("Enter");
    await until(`${name} is back`, async () => (await api("schedule"))[kind].length === 1);
    assert(Math.abs(Date.parse((await api("schedule"))[kind][0].due) - Date.parse(before.due)) < 1000);
  }
  await ask("set an egg timer for one second");
  await ui.shows(ui.rows("Timers").first(), "Egg", "Ringing");
  await ui.isAccessible();
  await ui.tap("Stop: Egg");
  await until("it has stopped", async () => (await names()) === "pasta,rice");

  step("teaching warns and refuses");
  await api("lessons", { phrase: "glow worm", entity: "light.desk_lamp" });
  await api("lessons", { phrase: "study time", means: "turn on the glow worm" });
  await ui.open("Teach");
  await page.getByRole("radio", { name: "A name" }).check();
  await page.getByLabel("The name").fill("All");
  await page.getByLabel("Stands for").selectOption("light.desk_lamp");
  await ui.button("Save lesson").click();
  await ui.says("cannot be a name");
  await page.getByRole("radio", { name: "A sentence" }).check();
  for (const [phrase, means, warning] of [
    ["yes", "turn off the desk lamp", "must keep their meaning"],
    ["dusk", "turn on the attic light", "attic light"],
    ["study time", "turn off the desk lamp", "means “turn on the glow worm” already"],
    ["turn on the porch light", "turn off the desk lamp", "works already"],
  ]) {
    await page.getByLabel("When someone says").fill(phrase);
    await page.getByLabel("It means").fill(means);
    await ui.button("Save lesson").click();
    await ui.shows(page.locator("#lesson-note"), warning);
  }
  await ui.says("Nothing is saved yet");
  assert.equal((await api("lessons")).lessons.length, 2);
  await ui.button("Replace it").click();
  await ui.says("Learned");
  await ui.shows(ui.rows("Lessons").nth(2), "porch light");
  await ui.tap("Forget: glow worm");
  await ui.says("may stop working: “study time”");
  await ui.button("Forget it").click();
  await ui.shows(ui.rows("Lessons").nth(1), "study time", "no longer works");
  await ui.button("Undo: glow worm").press("Enter");
  await until("the sentence works again", async () => !(await list("Lessons").innerText()).includes("no longer"));
  await doubleTap("Forget: study time");
  assert.equal((await api("lessons")).lessons.length, 2);
  await ui.isAccessible();

  step("what to say, and Health, follow the home");
  await ui.open("What to say");
  await ui.says("Alarms and reminders", "Lists and calendars", "Kitchen help", "Bedroom Fan");
  await hass("services/demo_home/fault", { entity_id: "fan.bedroom", kind: "unavailable" });
  await until("the fan has gone", async () => !(await list("Topics").innerText()).includes("Bedroom Fan"));
  await ui.isAccessible();
  await control("input_boolean.voice_system_enabled", "turn_off");
  await ui.open("Health");
  await ui.shows(page.locator("#verdict"), "switched off");
  await ui.shows(ui.rows("Parts").first(), "Voice control", "To fix it");
  await control("input_boolean.voice_system_enabled", "turn_on");
  await until("it is on again", async () => !(await page.locator("#verdict").innerText()).includes("switched off"));

  step("an erase in Home Assistant clears every tab");
  const other = await ui.newTab();
  await other.signIn();
  await other.open("Activity");
  await other.type("what about the xylophone");
  await other.button("Teach what it means").click();
  await control("input_button.clear_voice_history", "press");
  const holdsWords = () =>
    [document.body.textContent, ...[...document.querySelectorAll("input")].map(({ value }) => value)].join();
  for (const tab of [other.page, page])
    await until("the words are gone", async () => !/xylophone|COFFEE|unlock the/.test(await tab.evaluate(holdsWords)));

  step("signing out ends every tab, also one that was away");
  const away = await ui.newTab();
  await away.signIn();
  await away.says("Live");
  await away.page.goto(`${BRIDGE_URL}health`);
  await ui.button("Sign out").click();
  await away.page.goto(BRIDGE_URL);
  for (const tab of [ui, other, away]) await tab.says("Sign in to voice-bridge");
});
