// What the browser tests share. tests/e2e/console.rs starts them, with a bridge and Home Assistant in the environment.
// Any test fails if the page throws, breaks its policy, or asks for anything outside its own address.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";

import axe from "axe-core";
import { chromium } from "playwright-core";

const DEADLINE_MS = 60_000;

export const { BRIDGE_URL, BRIDGE_TOKEN, HA_URL, HA_TOKEN, SPEECH, CHROMIUM, SCREENSHOTS, PATH } = process.env;

/** Another name for loopback, which a browser does not count as secure. */
export const PLAIN_HOST = "bridge.test";

/** The test in Rust follows these lines. */
export const step = (name) => console.error(`step: ${name}`);

export async function until(what, holds) {
  for (const started = Date.now(); !(await holds()); await pause(50)) {
    assert(Date.now() - started < DEADLINE_MS, `gave up waiting until ${what}`);
  }
}

export async function hass(route, body) {
  const init = { method: body ? "POST" : "GET", body: JSON.stringify(body) };
  const response = await fetch(`${HA_URL}/api/${route}`, { ...init, headers: { Authorization: `Bearer ${HA_TOKEN}` } });
  return response.ok ? response.json() : null;
}

/** The bridge's own API, as another client would use it. */
export async function api(route, body) {
  const headers = { Authorization: `Bearer ${BRIDGE_TOKEN}`, "Content-Type": "application/json" };
  const init = { method: body ? "POST" : "GET", body: JSON.stringify(body), headers };
  const response = await fetch(`${BRIDGE_URL}api/v1/${route}`, init);
  assert(response.ok, `${route} gave ${response.status}`);
  return response.status === 204 ? null : response.json();
}

export const stateOf = async (entity) => (await hass(`states/${entity}`))?.state;

/** Flips one of the bridge's controls, once the bridge has made it. */
export async function control(entity_id, service, data) {
  await until(`${entity_id} exists`, () => stateOf(entity_id));
  assert(await hass(`services/${entity_id.split(".")[0]}/${service}`, { entity_id, ...data }));
}

/** Runs a test on a page that stays under `homes`, the first of which it opens. */
export async function browse(homes, test) {
  const onPath = PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = CHROMIUM || onPath.find(existsSync);
  assert(executablePath, "install Debian's chromium, or set CHROMIUM to the browser's path");
  const args = [
    ...["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
    ...["--disable-background-networking", "--disable-component-update", "--no-proxy-server"],
    `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    "--use-fake-device-for-media-stream",
    ...(SPEECH ? [`--use-file-for-fake-audio-capture=${SPEECH}%noloop`] : []),
  ];
  const browser = await chromium.launch({ executablePath, args });
  const viewport = { width: 1200, height: 800 };
  const context = await browser.newContext({ viewport, reducedMotion: "reduce", locale: "en-US", timezoneId: "UTC" });
  context.setDefaultTimeout(DEADLINE_MS);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => {
    const url = request.url();
    if (!homes.some((home) => url.startsWith(home)) || url.includes(BRIDGE_TOKEN)) faults.push(`asked for ${url}`);
  });
  try {
    await page.goto(homes[0]);
    await test(new Console(page), page);
    assert.deepEqual(faults, []);
    step("passed");
  } catch (error) {
    console.error(faults, `the page showed:\n${await page.locator("body").innerText()}`);
    throw error;
  } finally {
    await browser.close();
  }
}

/** The console as its user meets it: by roles, labels and words. */
class Console {
  constructor(page) {
    this.page = page;
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  /** For a button that ignores the second tap of a double tap. */
  async tap(name) {
    await pause(750);
    await this.button(name).click();
  }

  /** Another tab of the same browser. */
  async newTab() {
    const page = await this.page.context().newPage();
    await page.goto(this.page.url());
    return new Console(page);
  }

  rows(list) {
    return this.page.getByRole("list", { name: list, exact: true }).locator("> li");
  }

  open(name) {
    return this.page.getByRole("link", { name }).click();
  }

  /** Waits until all these words can be seen there. */
  async shows(place, ...words) {
    const has = (text, word) => (word instanceof RegExp ? word.test(text) : text.includes(word));
    await until(`${place} shows ${words.join(", ")}`, async () => {
      const text = await place.innerText();
      return words.every((word) => has(text, word)) && place.isVisible();
    });
  }

  says(...words) {
    return this.shows(this.page.locator("body"), ...words);
  }

  replies(...words) {
    return this.shows(this.page.locator("#answer"), ...words);
  }

  /** The newest turn has these words. */
  traces(...words) {
    return this.shows(this.rows("History").first(), ...words);
  }

  async signIn(token = BRIDGE_TOKEN) {
    await this.page.getByLabel("API token").fill(token);
    await this.page.keyboard.press("Enter");
  }

  /** Types a command, and waits for its reply. */
  async type(text) {
    await this.page.getByRole("textbox", { name: "Command" }).fill(text);
    await this.page.keyboard.press("Enter");
    await this.page.locator("#answer .notice:not(.waiting)").waitFor();
  }

  async tabTo(target) {
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      assert(presses < 60, `the Tab key never reaches ${target}`);
      await this.page.keyboard.press("Tab");
    }
  }

  /** The page fits its window, and axe finds no fault in its labels, roles or contrast. */
  async isAccessible() {
    if (SCREENSHOTS) await this.page.screenshot({ path: path.join(SCREENSHOTS, `${Date.now()}.png`), fullPage: true });
    if (!(await this.page.evaluate(() => "axe" in window))) await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() =>
      window.axe.run({ preload: false, resultTypes: ["violations"] }),
    );
    assert.deepEqual(
      violations.map(({ help, nodes }) => `${help}: ${nodes.map(({ html }) => html)}`),
      [],
    );
    assert(await this.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "it scrolls sideways");
  }
}
