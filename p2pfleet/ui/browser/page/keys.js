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

// On the result, a letter is a command only with this much quiet around it. Else it is in a word.
const [QUIET_BEFORE, QUIET_AFTER] = [2000, 500]; // ms
let typed = { text: "", at: 0 };
let pendingKey = 0;

export const cancelPendingKey = () => clearTimeout(pendingKey);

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
  if (key !== "Shift") cancelPendingKey();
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
  if (character) {
    const earlier = event.timeStamp - typed.at < QUIET_BEFORE ? typed.text : "";
    typed = { text: earlier + key.toLowerCase(), at: event.timeStamp };
  }
  if (wish || (character && scene.screen === "battle")) {
    page.wish(wish ?? "type", { text: key });
    return true;
  }
  const listed = scene.blocks?.flatMap((block) => (block.kind === "choices" ? block.buttons : []));
  const button = [scene.actions, scene.tools, scene.matches, listed]
    .flat()
    .find((one) => one?.enabled && one.key?.toLowerCase() === key.toLowerCase());
  if (!button) return false;
  if (!(character && scene.screen === "result")) page.press(button);
  else if (new Set(typed.text).size === 1) pendingKey = setTimeout(page.press, QUIET_AFTER, button);
  return true;
}
