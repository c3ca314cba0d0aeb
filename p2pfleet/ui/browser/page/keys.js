// The keyboard. The keys are those of the terminal, but for Tab and Ctrl+R, which a browser needs.

/** @import { Page, Scene } from "./types.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** @type {Record<string, Record<string, string>>} */
const WISHES = {
  placing: { " ": "turn" },
  battle: {
    Enter: "enter",
    " ": "space",
    Backspace: "erase",
    ",": "separate",
    ";": "separate",
    "+": "guess",
    "=": "guess",
  },
};

const WORD_GAP = 2000; // ms. On the result, a letter that follows another is part of a word.
let typedAt = -WORD_GAP;

/**
 * @param {KeyboardEvent} event
 * @param {Scene} scene
 * @param {Page} page
 * @returns {boolean} whether the key was used
 */
export function takeKey(event, scene, page) {
  const { key } = event;
  const target = /** @type {HTMLElement} */ (event.target);
  const shortcut = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  if (shortcut || event.metaKey || event.isComposing || page.local.dialog) return false;
  if (key === "Escape") {
    if (page.local.chatting) page.set({ chatting: false });
    else if (scene.clears) page.wish("clear");
    else if (scene.back) page.press(scene.back);
    return true;
  }
  const activates = key === "Enter" || key === " ";
  if (target.closest("form") || (target.matches("input, select") && key !== "Enter")) return false;
  if (activates && target.matches("button:not(.ship), summary")) return false;
  if (key === "/" && scene.chat) {
    page.set({ chatting: true });
    return true;
  }
  const step = ARROWS[key];
  if (step && ["placing", "battle", "replay"].includes(scene.screen)) {
    if (target.matches(".log, .panel, .ledger")) return false;
    page.wish("move", { square: step });
    return true;
  }
  if (scene.slider && (key === "Home" || key === "End")) {
    page.wish("go", { number: key === "Home" ? 0 : scene.slider.end });
    return true;
  }
  if (activates && event.repeat) return true;
  const wish = WISHES[scene.screen]?.[key];
  const character = /^[\p{L}\p{N}]$/u.test(key);
  const inWord = character && event.timeStamp - typedAt < WORD_GAP;
  if (character) typedAt = event.timeStamp;
  if (wish || (character && scene.screen === "battle")) {
    page.wish(wish ?? "type", { text: key });
    return true;
  }
  const listed = scene.blocks?.flatMap((block) => (block.kind === "choices" ? block.buttons : []));
  const button = [scene.actions, scene.tools, scene.matches, listed]
    .flat()
    .find((one) => one?.enabled && one.key?.toLowerCase() === key.toLowerCase());
  if (!button || (inWord && scene.screen === "result")) return false;
  page.press(button);
  return true;
}
