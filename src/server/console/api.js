// Talks to the bridge, and keeps the token. The token goes only into the Authorization header, never into an address.

const TOKEN_KEY = "voice-bridge.token";
// Each signing out begins a new era, and a tab's token is good only in the one in which it was given.
const ERA_KEY = "voice-bridge.era";
const DEADLINE_MS = 15_000;
// A turn may queue, be transcribed and then take 30 seconds.
const TURN_DEADLINE_MS = 120_000;

/** A failure with its fix. `status` is 0 if no answer came. */
export class Problem extends Error {
  /** @param {string} message @param {string} help */
  constructor(message, help, status = 0) {
    super(message);
    this.help = help;
    this.status = status;
  }
}

/**
 * A browser that blocks storage throws at any use of it. The token then lasts until the page is left.
 * @template T
 * @param {() => T} use
 */
function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

let token = withStorage(() => sessionStorage.getItem(TOKEN_KEY) ?? localStorage.getItem(TOKEN_KEY));

const currentEra = () => withStorage(() => localStorage.getItem(ERA_KEY)) ?? "";
let era = withStorage(() => sessionStorage.getItem(ERA_KEY)) ?? currentEra();

export const hasToken = () => token !== null;

/** @param {string | null} value */
export function setToken(value, remember = false) {
  [token, era] = [value, currentEra()];
  withStorage(() => {
    sessionStorage.removeItem(ERA_KEY);
    if (value !== null && !remember) sessionStorage.setItem(ERA_KEY, era);
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(TOKEN_KEY);
    if (value !== null) (remember ? localStorage : sessionStorage).setItem(TOKEN_KEY, value);
  });
}

const tabs = new BroadcastChannel(TOKEN_KEY);

/** Nothing that was shown stays in the page. A token that another tab has been given since is left alone. */
function leave() {
  token = null;
  withStorage(() => [TOKEN_KEY, ERA_KEY].forEach((key) => sessionStorage.removeItem(key)));
  location.reload();
}

/** Ends every tab of this browser: those that are awake at once, and the others before their next request. */
export function signOut() {
  setToken(null);
  withStorage(() => localStorage.setItem(ERA_KEY, crypto.getRandomValues(new Uint32Array(2)).join("-")));
  tabs.postMessage("signed out");
  leave();
}

tabs.addEventListener("message", leave);

/** Fires `refused` when the bridge wants a token, or another one. */
export const session = new EventTarget();

const unreachable = () => new Problem("the bridge did not answer", "check that it is running, and try again");

/**
 * @param {string} path Relative to the page.
 * @param {RequestInit & {headers?: Record<string, string>}} [init]
 * @param {number} [tolerated] A status that is no failure here.
 */
export async function request(path, init = {}, tolerated) {
  if (token !== null && era !== currentEra()) leave();
  const headers = { ...init.headers, ...(token !== null && { Authorization: `Bearer ${token}` }) };
  const signal = init.signal ?? AbortSignal.timeout(DEADLINE_MS);
  const response = await fetch(path, { ...init, headers, signal, cache: "no-store" }).catch(() => null);
  if (!response) throw unreachable();
  if (response.ok || response.status === tolerated) return response;
  if (response.status === 401) session.dispatchEvent(new Event("refused"));
  // A proxy in between answers in its own way.
  const body = await response.json().catch(() => null);
  const message = body?.error ?? `the server answered with status ${response.status}`;
  throw new Problem(message, body?.help ?? "check that the bridge is running", response.status);
}

/** @param {Response} response */
const json = (response) => response.json().catch(() => Promise.reject(unreachable()));

/**
 * @template {keyof Routes} Route
 * @param {Route} route
 * @returns {Promise<Routes[Route]>}
 */
export const get = (route, query = "") => request(`api/v1/${route}${query}`).then(json);

/** @param {string} route @param {object} [body] @param {AbortSignal} [signal] */
export function post(route, body, signal) {
  const content =
    body instanceof Blob
      ? { body }
      : body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  return request(`api/v1/${route}`, { method: "POST", signal, ...content });
}

/** What is gone already counts as removed. @param {string} route */
export const remove = (route) => request(`api/v1/${route}`, { method: "DELETE" }, 404);

/** @returns {Promise<{version?: string, parts?: Part[]}>} */
export const health = () => request("health", {}, 503).then(json);

/**
 * @param {string | Blob} said Words, or a recording.
 * @param {Record<string, string>} context
 * @returns {Promise<Turn>}
 */
export async function takeTurn(said, context) {
  const body = typeof said === "string" ? { text: said } : said;
  try {
    return await post(`turns?${new URLSearchParams(context)}`, body, AbortSignal.timeout(TURN_DEADLINE_MS)).then(json);
  } catch (error) {
    if (error instanceof Problem && !error.status)
      error.help = "the command may still have run, so look in the history before you repeat it";
    throw error;
  }
}
