// Lays out each kind of scene.

import { blocks, button, choice, line, onSubmit } from "./blocks.js";
import { hitsText, pair, roster, side, thumbnail } from "./board.js";
import { drawing, h, icon } from "./dom.js";
import { fairnessScreens } from "./fairness.js";
import { words } from "./words.js";

/** @import { Board, Page, Scene } from "./types.js" */
/** @import { Child, Shape } from "./dom.js" */

const MOST_MATCHES = 9; // on one page of the hall; more would be too small to follow

/**
 * @param {string} label
 * @param {string} name of its icon
 * @param {() => void} onclick
 */
function tool(label, name, onclick) {
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  const properties = { type: "button", "aria-label": label, title: label, onclick, onmousedown };
  return h("button.tool", properties, icon(name));
}

/**
 * @param {Scene} scene
 * @param {Page} page
 */
function header({ back, title, badges, clock, chat, tools }, page) {
  const { muted, chatting } = page.local;
  const face = { id: "clock", key: "clock", role: "timer", translate: "no" };
  return h(
    "header",
    {},
    back && tool(back.label, "back", () => page.press(back)),
    title ? h("h1", {}, words(title)) : h("span.gap"),
    h(
      "div.badges",
      {},
      badges?.map((one) => line(one, "span")),
    ),
    clock && h("span", { ...face, "aria-label": clock.whose }),
    chat && tool("Chat", "chat", () => page.set({ chatting: !chatting })),
    tool(muted ? "Unmute" : "Mute", muted ? "muted" : "sound", () => page.set({ muted: !muted })),
    tools?.[0] && tool("More", "more", () => page.set({ tools: true })),
  );
}

/** A warship on a moving sea, behind the menu and the screens that wait. */
function seascape() {
  /** @param {string} depth */
  const swell = (depth) =>
    h(`div.swell.${depth}`, {}, drawing("swell", "0 0 1600 100", { preserveAspectRatio: "none" }));
  return h(
    "div.seascape",
    { key: "seascape", "aria-hidden": "true" },
    h("div.sun"),
    h("div.escort", {}, drawing("warship", "0 0 450 130")),
    swell("far"),
    h("div.warship", {}, drawing("warship", "0 0 450 130")),
    swell("middle"),
    swell("near"),
  );
}

/** @param {Scene} scene */
function prompt(scene) {
  const lines = scene.prompt?.filter(({ text }) => text).map((one) => line(one));
  return h("div.prompt", { key: "prompt" }, lines);
}

/**
 * @param {Scene} scene
 * @param {Page} page
 * @param {Child} [own] a button of the page's own
 */
function actions(scene, page, own) {
  return h(
    "div.actions",
    { key: "actions" },
    own,
    scene.actions?.map((one) => button(one, page)),
  );
}

/**
 * The newest line comes first in the document, and last on the screen, so the log stays at its end.
 * @param {Scene} scene
 */
function log(scene) {
  const lines = (scene.log ?? []).map((one) =>
    h(
      "li",
      { key: one.text, class: one.turn && `shot-${one.tone}` },
      h("b", {}, one.turn),
      line(one, "span"),
    ),
  );
  return h("ol.log", { key: "log", tabindex: 0, "aria-label": "Log" }, lines.reverse());
}

/**
 * @param {Scene} scene
 * @param {Page} page
 */
function chat({ chat }, page) {
  if (!(chat && page.local.chatting)) return null;
  const onsubmit = onSubmit((text) => {
    page.wish("say", { text });
    page.set({ chatting: false });
  });
  const input = h("input", {
    type: "text",
    maxlength: chat.most,
    placeholder: "Say something",
    "aria-label": "Say something",
    enterkeyhint: "send",
    made: (/** @type {HTMLElement} */ element) => element.focus(),
  });
  return h("form.chat.joined", { onsubmit }, input, h("button.action", {}, "Send"));
}

/** @param {Scene} scene */
function ledger({ ledger }) {
  const salvos = ledger?.map(({ number, hits, sunk, current, doubted }) =>
    h(
      "li",
      { class: [current && "current", doubted && "doubted", hits > 0 && "struck"] },
      h("small", {}, `Salvo ${number}`),
      h(
        "b",
        {},
        hitsText(hits),
        doubted && " !",
        sunk.map((name) => ` · ${name} sunk`),
      ),
    ),
  );
  const properties = { key: "ledger", tabindex: 0, "aria-label": "Your salvos" };
  return salvos && h("ol.ledger", properties, salvos.reverse());
}

/**
 * How to use a finger or the keys here, which only the page knows.
 * @param {string} touch
 * @param {string} keys
 * @param {boolean} [known] the player has done it before, so a small screen leaves it out
 */
const inputHint = (touch, keys, known) =>
  h(
    "p.input-hint",
    { key: "hint", class: known && "known" },
    h("span.with-touch", {}, touch),
    h("span.with-keys", {}, keys),
  );

/**
 * @param {Scene} scene
 * @param {Page} page
 */
function battleHint({ salvo, boards }, { local }) {
  const known = boards?.some((board) => board.use === "aim" && board.salvos);
  if (local.pencil)
    return inputHint("Tap to guess ship or water.", "Click to guess ship or water.");
  if (local.swapped) return inputHint("Tap the small grid to aim.", "Click the other grid to aim.");
  return salvo
    ? inputHint("Tap squares, then Fire.", "Click or Space marks a square. Enter fires.", known)
    : inputHint(
        "Tap to aim, and again to fire.",
        "Click to aim, again to fire. Or type B7, Enter.",
        known,
      );
}

/**
 * All that shares the room which the grid in play leaves on a small screen.
 * @param {Child[]} parts
 */
const deck = (...parts) => h("div.rest", { key: "rest" }, h("div.deck", {}, parts));

/** @param {Scene} scene */
const trust = (scene) => scene.trust && h("p.trust", { key: "trust" }, words(scene.trust));

/** @type {(scene: Scene, page: Page) => Child[]} */
const waiting = (scene, page) => [
  seascape(),
  h(
    "div.card",
    { key: "card" },
    scene.headline && line(scene.headline, scene.title ? "h2" : "h1"),
    blocks(scene.blocks, page),
    prompt(scene),
    actions(scene, page),
  ),
];

/** @type {Record<string, (scene: Scene, page: Page) => (Child | Child[])[]>} */
const SCREENS = {
  lobby: waiting,
  handover: waiting,
  closed: waiting,
  ...fairnessScreens({ seascape, prompt, actions, inputHint }),

  menu: (scene, page) => [
    h(
      "div.hero",
      {},
      seascape(),
      h(
        "div.logo",
        {},
        h("h1", { translate: "no" }, "p2pfleet"),
        h("p", {}, "Battleship in which no cheat can win"),
      ),
    ),
    prompt(scene),
    blocks(scene.blocks, page),
  ],

  sheet: (scene, page) => [
    seascape(),
    h(
      "div.paper",
      { key: "paper" },
      scene.headline && line(scene.headline, "h2"),
      blocks(scene.blocks, page),
      h("div.foot", {}, prompt(scene), actions(scene, page)),
    ),
  ],

  placing: (scene, page) => [
    prompt(scene),
    scene.boards?.map((board) => side(board, page)),
    scene.boards?.map((board) => roster(board, page)),
    inputHint(
      "Drag a ship to move it. Tap it to turn it.",
      "Drag to move, click to turn. Or Tab, arrows, Space.",
    ),
    h(
      "div.panel",
      { key: "panel", tabindex: 0, role: "group", "aria-label": "The rules" },
      trust(scene),
      blocks(scene.blocks, page),
      log(scene),
    ),
    actions(scene, page),
  ],

  battle(scene, page) {
    const { pencil, swapped } = page.local;
    /** @type {(board: Board) => boolean} */
    const isLarge = (board) => (board.use === "aim") !== swapped;
    const sides = scene.boards?.map((board) =>
      side(board, page, { class: isLarge(board) ? "large" : "small" }),
    );
    // Where both are large, the stylesheet hides this button.
    const swap = h("button.swap", {
      type: "button",
      "aria-label": `Enlarge: ${scene.boards?.find((board) => !isLarge(board))?.title}`,
      onclick: () => page.set({ swapped: !swapped }),
    });
    const pencilButton = h(
      "button.action",
      {
        type: "button",
        "aria-pressed": String(pencil),
        onclick: () => page.set({ pencil: !pencil }),
      },
      icon("pencil"),
      h("span", {}, "Guess"),
    );
    return [
      prompt(scene),
      sides,
      ledger(scene),
      deck(
        swap,
        log(scene),
        battleHint(scene, page),
        actions(scene, page, scene.ledger && pencilButton),
      ),
    ];
  },

  result: (scene, page) => [
    h(
      "div.banner",
      { class: scene.outcome },
      seascape(),
      scene.outcome && h("p.outcome", { key: scene.outcome }, scene.outcome),
      scene.headline && line(scene.headline, "h2"),
    ),
    h(
      "div.panel",
      { tabindex: 0, role: "group", "aria-label": "Figures" },
      blocks(scene.blocks, page),
    ),
    pair(scene.boards, page),
    h("div.foot", {}, log(scene), prompt(scene), actions(scene, page)),
  ],

  replay(scene, page) {
    const { at = 0, end = 0, label = "" } = scene.slider ?? {};
    const slider = h("input", {
      type: "range",
      max: end,
      value: at,
      "aria-label": "Turn",
      "aria-valuetext": label,
      oninput: (/** @type {{target: HTMLInputElement}} */ { target }) =>
        page.wish("go", { number: target.valueAsNumber }),
    });
    return [
      pair(scene.boards, page),
      h(
        "div.transport",
        {},
        h("b", {}, label),
        tool("Previous turn", "back", () => page.wish("move", { square: [0, -1] })),
        slider,
        tool("Next turn", "next", () => page.wish("move", { square: [0, 1] })),
      ),
      h(
        "div.panel",
        { tabindex: 0, role: "group", "aria-label": "Review" },
        prompt(scene),
        actions(scene, page),
        blocks(scene.blocks, page),
      ),
    ];
  },

  watch: (scene, page) => [prompt(scene), pair(scene.boards, page), log(scene)],

  hall(scene, page) {
    const matches = (scene.matches ?? []).map((one) =>
      button(one, page, "table", [
        h("span.unseen", {}, one.label),
        h(
          "span.owners",
          { "aria-hidden": "true", translate: "no" },
          one.boards?.map((board) => h("b", {}, board.title)),
        ),
        h("span.both", {}, one.boards?.map(thumbnail)),
        h("small", {}, one.note),
      ]),
    );
    // A match is about as much wider than it is tall as the room for them all is.
    const onePage = Math.min(matches.length, MOST_MATCHES);
    const across = Math.round(Math.sqrt(onePage));
    const vars = { across, down: Math.ceil(onePage / across) };
    return [
      h("div.strip", { key: "strip" }, scene.headline && line(scene.headline), prompt(scene)),
      matches.length
        ? h("div.tables", { key: "tables", vars }, matches)
        : h("div.nothing", {}, seascape(), h("div.card", {}, blocks(scene.notices, page))),
      h("div.panel", { key: "panel" }, blocks(scene.blocks, page), actions(scene, page)),
    ];
  },
};

/**
 * @param {Scene} scene
 * @param {Page} page
 * @returns {Shape[]}
 */
export function screen(scene, page) {
  const turn = scene.boards?.some((board) => board.use === "aim" && board.active);
  const properties = {
    tabindex: ["sheet", "verdict"].includes(scene.screen) && 0, // so that the keys can scroll it
    key: `${scene.screen} ${scene.id} ${scene.match}`,
    class: [`screen-${scene.screen}`, scene.wide && "wide", turn && "our-turn"],
  };
  const lost = h("span", {}, words(scene.away ?? "Connecting…"));
  const away = page.local.away && h("p.away", { role: "alert" }, lost);
  const main = h("main", properties, ...(SCREENS[scene.screen]?.(scene, page) ?? []));
  return [header(scene, page), main, h("aside", {}, chat(scene, page), away)];
}

/**
 * The list of tools, a page to read, or a question.
 * @param {Scene} scene
 * @param {Page} page
 * @returns {Shape[]}
 */
export function dialog(scene, page) {
  /** @type {(title: string, body: Child[], ...buttons: Shape[]) => Shape[]} */
  const framed = (title, body, ...buttons) => [
    h("h2", { id: "dialog-title" }, words(title)),
    h("div.body", { key: title, tabindex: 0, role: "group", "aria-label": title }, body),
    h("div.actions", {}, buttons),
  ];
  if (scene.dialog) {
    const { title, dismiss, actions = [] } = scene.dialog;
    const buttons = [dismiss, ...actions].map((one) => button(one, page));
    return framed(title, [blocks(scene.dialog.blocks, page)], ...buttons);
  }
  if (!page.local.tools) return [];
  const list = h(
    "ul",
    {},
    scene.tools?.map((one) => choice({ ...one, note: "" }, page)),
  );
  const onclick = () => page.set({ tools: false });
  const close = h("button.action", { type: "button", onclick }, "Close");
  return framed("More", [h("div.choices", {}, list), trust(scene)], close);
}
