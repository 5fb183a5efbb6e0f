// Follows the bridge's events, and reconnects for as long as it is wanted. It uses fetch, as EventSource cannot send
// the token.

import { request } from "./api.js";

// Levels come five times a second, so this much silence is a dead connection.
const SILENCE_MS = 10_000;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 5000;

/** @typedef {{[Name in keyof Events]: (data: Events[Name]) => void}} Handlers */

/**
 * @param {Handlers} handlers
 * @param {(connected: boolean) => void} onLink
 * @param {AbortSignal} stop
 */
export async function follow(handlers, onLink, stop) {
  let wait = FIRST_RETRY_MS;
  while (!stop.aborted) {
    const connection = new AbortController();
    const drop = () => connection.abort();
    let watchdog = setTimeout(drop, SILENCE_MS);
    stop.addEventListener("abort", drop);
    try {
      const response = await request("api/v1/events?levels=true", { signal: connection.signal });
      onLink(true);
      for await (const block of blocks(response)) {
        wait = FIRST_RETRY_MS;
        clearTimeout(watchdog);
        watchdog = setTimeout(drop, SILENCE_MS);
        dispatch(block, handlers);
      }
    } catch {
      // However it ended, the cure is to connect again.
    }
    drop();
    clearTimeout(watchdog);
    stop.removeEventListener("abort", drop);
    if (!stop.aborted) onLink(false);
    await new Promise((resolve) => setTimeout(resolve, wait));
    wait = Math.min(wait * 2, LAST_RETRY_MS);
  }
}

/** The text of each event, wherever the network cut it. @param {Response} response */
async function* blocks(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; (read = await reader?.read()) && !read.done;) {
    const whole = (rest + read.value).split("\n\n");
    rest = whole.pop() ?? "";
    yield* whole;
  }
}

/** @param {string} block @param {Handlers} handlers */
function dispatch(block, handlers) {
  const lines = block.split("\n");
  const field = (/** @type {string} */ name) =>
    lines
      .find((line) => line.startsWith(name))
      ?.slice(name.length)
      .trim();
  const [name, data] = [field("event:"), field("data:")];
  try {
    if (name && data) handlers[/** @type {keyof Events} */ (name)]?.(JSON.parse(data));
  } catch (error) {
    reportError(error);
  }
}
