// Starts the console and keeps it current. It asks for a token only when the bridge does, as a proxy in front may have
// signed the user in already.

import { Problem, get, hasToken, remove, session, setToken, signOut } from "./api.js";
import "./backup.js";
import { clear as clearComposer, composer, drawAreas } from "./composer.js";
import { attempt, byId, failure, notice, toast } from "./dom.js";
import * as health from "./health.js";
import * as history from "./history.js";
import * as home from "./home.js";
import { current, draw, go, pages } from "./pages.js";
import * as rooms from "./rooms.js";
import * as schedule from "./schedule.js";
import * as sentences from "./sentences.js";
import * as settings from "./settings.js";
import { follow } from "./stream.js";
import "./talk.js";
import * as teach from "./teach.js";
import { sentence } from "./words.js";

// Some changes send no event: a control, an erase from Home Assistant, a timer set by `ask`.
const LOOK_AGAIN_MS = 10_000;
const RETRY_MS = 2000;

const app = byId("app");
const token = byId("token", HTMLInputElement);
const eraseDialog = byId("erase-dialog", HTMLDialogElement);

let following = new AbortController();

/** @param {"starting" | "sign-in" | "app"} name */
function showScreen(name) {
  for (const id of ["starting", "sign-in", "app"]) byId(id).hidden = id !== name;
  followWhileSeen();
}

function refreshLists() {
  [history, teach, schedule, health].forEach((page) => page.refresh());
  if (["say", "teach"].includes(current())) sentences.refresh();
}

async function refreshAll() {
  await home.refresh();
  drawAreas();
  teach.drawTargets();
  history.drawFilters();
  refreshLists();
  rooms.refresh();
  if (current() === "settings") settings.refresh();
}

/** @param {boolean} connected */
function onLink(connected) {
  if (!connected && app.classList.contains("stale")) return;
  app.classList.toggle("stale", !connected);
  Object.assign(byId("link"), {
    className: `link ${connected ? "good" : "bad"}`,
    textContent: connected ? "Live" : "Offline",
  });
  const warning = notice(
    "bad",
    "The bridge is out of reach.",
    "This page may be out of date. It reconnects by itself.",
  );
  byId("offline").replaceChildren(...(connected ? [] : [warning]));
  if (connected) refreshAll();
  else [health, rooms].forEach((page) => page.doubt());
}

/** A hidden tab gives up its stream, since a browser allows only six connections to one host. */
function followWhileSeen() {
  following.abort();
  if (app.hidden || document.hidden) return;
  following = new AbortController();
  /** @type {import("./stream.js").Handlers} */
  const handlers = {
    levels: rooms.update,
    health: refreshAll,
    lagged: refreshLists,
    erased: refreshLists,
    // Muting is the one sign that voice has been switched off.
    room: ({ state }) => (state === "muted" || state === "idle") && health.refresh(),
    turn(turn) {
      history.add(turn);
      schedule.refresh();
      if (turn.outcome === "not_understood") teach.refresh();
      if (current() === "say") sentences.refresh();
    },
    timer({ text }) {
      toast(notice("ask", text));
      schedule.refresh();
    },
    alarm({ text }) {
      toast(notice("ask", text || "An alarm is ringing."));
      schedule.refresh();
    },
    missed({ text }) {
      toast(notice("bad", text));
      schedule.refresh();
    },
    correction({ text }) {
      toast(notice("bad", text));
      history.refresh();
    },
  };
  follow(handlers, onLink, following.signal);
}

async function enter() {
  await get("controls");
  byId("sign-out").hidden = !hasToken();
  draw();
  showScreen("app");
  // The lists must fill even if the stream cannot be had.
  refreshAll();
}

/** @param {unknown} error */
const isRefusal = (error) => error instanceof Problem && error.status === 401;

function start() {
  enter().catch((error) => {
    if (isRefusal(error)) return;
    byId("starting-note").textContent = `${sentence(error.message)} Trying again…`;
    setTimeout(start, RETRY_MS);
  });
}

const refuseToken = () =>
  byId("sign-in-note").replaceChildren(
    notice("bad", "The bridge does not accept that token.", "Copy it again, whole."),
  );

session.addEventListener("refused", () => {
  if (hasToken()) refuseToken();
  setToken(null);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close("keep");
  showScreen("sign-in");
  token.select();
  token.focus();
});

byId("sign-in-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const entered = token.value.trim();
  // Anything else cannot go into a header.
  if (!/^[ -~]+$/.test(entered)) return refuseToken();
  byId("sign-in-note").replaceChildren();
  setToken(entered, byId("remember", HTMLInputElement).checked);
  try {
    await enter();
    token.value = "";
    go(current());
  } catch (error) {
    if (!isRefusal(error)) byId("sign-in-note").replaceChildren(failure(error));
  }
});

byId("sign-out").addEventListener("click", signOut);

byId("erase").addEventListener("click", () => {
  // Escape leaves the last answer in place.
  eraseDialog.returnValue = "keep";
  eraseDialog.showModal();
});

eraseDialog.addEventListener("close", () => {
  if (eraseDialog.returnValue !== "erase") return;
  attempt(async () => {
    await remove("turns");
    await history.refresh();
    refreshLists();
    toast(notice("good", "The history is erased."));
  });
});

// However it was erased: here, in another tab or in Home Assistant.
history.stored.addEventListener("erased", () => {
  clearComposer();
  teach.clear();
  rooms.clear();
  byId("toast").replaceChildren();
  refreshLists();
});

composer.addEventListener("turn", (event) => history.addOwn(/** @type {CustomEvent<Turn>} */ (event).detail));
pages.addEventListener("turned", () => app.hidden || refreshAll());
document.addEventListener("visibilitychange", followWhileSeen);
setInterval(() => app.hidden || document.hidden || refreshLists(), LOOK_AGAIN_MS);
start();
