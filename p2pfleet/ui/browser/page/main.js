// Joins the parts: each scene that arrives is drawn, announced and followed by its effects.

import { create, h, render } from "./dom.js";
import { newLines, playEffects } from "./effects.js";
import { fetchDownloads } from "./files.js";
import { goBack, takeKey } from "./keys.js";
import { Link, stored } from "./link.js";
import { dialog, screen } from "./screens.js";
import { play, wakeSound } from "./sound.js";
import { turnPages } from "./turning.js";
import { setNames } from "./words.js";

/** @import { Page, Reason, Scene } from "./types.js" */

const AWAY_AFTER = 1200; // ms. A shorter cut is not worth a word.
const HURRY = 5; // seconds left, from which the clock ticks aloud
const SETTLING = 400; // ms in which a new screen takes no tap: it was meant for the one before
const MOST_ANNOUNCED = 6;

/** @type {Partial<Record<Reason, [string, string]>>} */
const CLOSE_MESSAGES = {
  no_seat: [
    "This page has no seat",
    "An address serves once, and a new code takes the seat from the page that had it. " +
      "Get a new code from the computer that runs p2pfleet.",
  ],
  wrong_code: [
    "That code does not work",
    "It is not the code of this tournament, so scan the QR code on the organiser's screen.",
  ],
  other_tab: ["The game is open in another tab", "Only one page holds a seat at a time."],
  new_code: [
    "This page has lost its seat",
    "The computer that runs p2pfleet has shown a new code. Whoever opens that takes the seat.",
  ],
};

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const modal = /** @type {HTMLDialogElement} */ (byId("dialog"));
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Scene} */
let scene = { screen: "lobby", headline: { text: "Connecting…", tone: "text" } };
let receivedAt = 0;
let awayTimer = 0;
let settling = { screen: "", timer: 0 };

/** @type {Page} */
const page = {
  local: {
    muted: stored("muted") === "true",
    pencil: false,
    swapped: false,
    chatting: false,
    away: false,
    tools: false,
  },
  wish(name, particulars) {
    if (!page.local.away) link.send(scene.moment ?? "", name, particulars);
  },
  press(button) {
    page.set({ tools: false, swapped: false });
    if (scene.screen === "closed") link.connect();
    else page.wish(button.name);
  },
  transfer: (path, body) => link.transfer(path, body),
  set(change) {
    Object.assign(page.local, change);
    if (change.muted !== undefined) {
      stored("muted", String(change.muted));
      page.wish("mute", { number: Number(change.muted) }); // the next run has another origin
    }
    draw();
  },
};

/**
 * @param {import("./sound.js").Sound} name
 * @param {number} [delay]
 */
function playSound(name, delay) {
  if (!page.local.muted) setTimeout(play, 0, name, delay); // the picture comes first
}

/** Keeps taps off a screen or dialog that has only just appeared, such as a double tap's second. */
function settle() {
  const step = scene.screen === "cheat" && scene.headline?.text;
  const now = [scene.screen, scene.id, step, scene.dialog?.title, page.local.tools].join();
  if (now === settling.screen) return;
  // Not on the root, or the browser would restyle the thousands of elements that define the ships.
  const mark = (/** @type {boolean} */ on) => {
    for (const part of [byId("game"), modal]) part.classList.toggle("settling", on);
  };
  clearTimeout(settling.timer);
  mark(true);
  settling = { screen: now, timer: setTimeout(mark, SETTLING, false) };
}

function draw() {
  const states = [`at-${scene.screen}`, scene.still && "effects-off", page.local.away && "cut-off"];
  document.body.className = states.filter(Boolean).join(" ");
  settle();
  setNames(scene.names ?? []);
  render(byId("game"), screen(scene, page));
  render(modal, dialog(scene, page));
  if (!(page.local.tools || scene.dialog)) modal.close();
  else if (!modal.open) modal.showModal();
  tick();
}

/** Draws the clock, which runs on between scenes. */
function tick() {
  const face = document.getElementById("clock");
  if (!(face && scene.clock)) return;
  const { spent, limit, running, ours } = scene.clock;
  const used = spent + (running && !page.local.away ? (performance.now() - receivedAt) / 1000 : 0);
  const seconds = limit ? Math.max(Math.ceil(limit - used), 0) : Math.floor(used);
  const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const hurry = Boolean(limit && ours && running && seconds <= HURRY);
  if (face.textContent !== text) {
    face.textContent = text;
    face.style.setProperty("--left", String(limit ? seconds / limit : 0));
    if (hurry) playSound("tick");
  }
  face.className = hurry ? "hurry" : ours && running ? "ours" : "";
}

/**
 * Tells a screen reader each turn, and whatever the player must now do or mend.
 * @param {Scene} before
 */
function announce(before) {
  /** @param {Scene} one */
  const state = (one) => `${one.moment} ${one.boards?.map((board) => board.active)}`;
  const changed = state(scene) !== state(before);
  const prompts = (scene.prompt ?? []).filter(
    ({ text, tone }, at) =>
      changed ||
      (text !== before.prompt?.[at]?.text && (tone === "bad" || scene.screen !== "battle")),
  );
  const headline = scene.headline?.text === before.headline?.text ? undefined : scene.headline;
  const announcer = byId("announcer");
  for (const line of [...newLines(scene, before).slice(-3), headline, ...prompts]) {
    if (line?.text) announcer.append(create(h("p", {}, line.text)));
  }
  while (announcer.childElementCount > MOST_ANNOUNCED) announcer.firstElementChild?.remove();
}

/** @param {Scene} next */
function show(next) {
  const [before, { local }] = [scene, page];
  [scene, receivedAt] = [next, performance.now()];
  const entered = next.screen !== before.screen || next.id !== before.id;
  if (next.id !== before.id) local.tools = false;
  if (entered) local.pencil = local.swapped = false;
  if (next.muted !== before.muted) local.muted = next.muted ?? local.muted;
  draw();
  if (entered && !local.chatting && !modal.open) {
    const grid = /** @type {HTMLElement | null} */ (
      document.querySelector(".aim .cells, .place .cells")
    );
    grid?.focus({ preventScroll: true });
  }
  if (next.focus && (entered || next.focus.request !== before.focus?.request)) {
    document.getElementById(next.focus.name)?.focus();
  }
  const chatBox = /** @type {HTMLInputElement | null} */ (document.querySelector(".chat input"));
  if (chatBox && next.chat && next.chat.openings !== before.chat?.openings) {
    chatBox.value = next.chat.words + chatBox.value;
  }
  // With an entry to go back from, the browser's Back goes back one page of the game.
  if ((next.back || next.dialog) && !history.state) history.pushState(true, "");
  document.title = `${document.querySelector(".our-turn") ? "▸ Your turn · " : ""}p2pfleet`;
  if (next.download) fetchDownloads(page);
  announce(before);
  playEffects(next, before, playSound, !(next.still || reducedMotion.matches || document.hidden));
}

function reconnected() {
  clearTimeout(awayTimer);
  awayTimer = 0;
  if (page.local.away) page.set({ away: false });
}

/** @type {Scene | null} */
let due = null;

/**
 * Of the scenes that come within one frame, only the last is drawn. A hidden page has no frames.
 * @param {Scene} next
 */
function showSoon(next) {
  const showDue = () => {
    if (due) show(due);
    due = null;
  };
  if (!due) requestAnimationFrame(showDue);
  due = next;
  if (document.hidden) showDue();
}

const link = new Link({
  scene: showSoon,
  reconnected,
  lost() {
    awayTimer ||= setTimeout(() => {
      link.dropInput();
      page.set({ away: true });
    }, AWAY_AFTER);
  },
  closed(reason) {
    const [heading, text] = CLOSE_MESSAGES[reason] ?? ["", ""];
    const again = { label: "Play here", name: "", enabled: true, primary: true };
    reconnected();
    showSoon({
      screen: "closed",
      headline: { text: heading, tone: "text" },
      blocks: [{ kind: "lines", lines: [{ text, tone: "text" }] }],
      actions: reason === "other_tab" ? [again] : [],
    });
  },
});

addEventListener("keydown", (event) => takeKey(event, scene, page) && event.preventDefault());
for (const gesture of ["click", "touchend", "keydown"]) {
  addEventListener(gesture, () => page.local.muted || wakeSound());
}
addEventListener("popstate", () => history.state || goBack(scene, page));
modal.addEventListener("cancel", (event) => {
  event.preventDefault(); // the program closes it
  goBack(scene, page);
});
modal.addEventListener("close", draw); // a browser may close it regardless
modal.addEventListener("click", (event) => event.target === modal && goBack(scene, page));
setInterval(tick, 200);
turnPages();
draw();
