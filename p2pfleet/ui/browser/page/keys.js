// The keyboard. The keys are those of the terminal, but for Tab and Ctrl+R, which a browser needs.

/** @import { Page, Scene } from "./types.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** The keys that are gestures, and not commands, by screen.
 * @type {Record<string, Record<string, string>>} */
const GESTURES = {
  battle: { Enter: "enter", " ": "space", Backspace: "erase", ",": "separate", ";": "separate" },
  result: { " ": "type" },
};

/**
 * Closes whatever is on top: the tools, a dialog, the chat box or the page.
 * @param {Scene} scene
 * @param {Page} page
 */
export function goBack(scene, page) {
  if (page.local.tools) page.set({ tools: false });
  else if (scene.dialog) page.press(scene.dialog.dismiss);
  else if (page.local.chatting) page.set({ chatting: false });
  else if (scene.back) page.press(scene.back);
}

/**
 * Acts on a key, and returns whether it was used.
 * @param {KeyboardEvent} event
 * @param {Scene} scene
 * @param {Page} page
 */
export function takeKey(event, scene, page) {
  const { key } = event;
  const target = /** @type {HTMLElement} */ (event.target);
  const shortcut = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  if (shortcut || event.metaKey || event.isComposing) return false;
  const covered = page.local.tools || scene.dialog;
  if (key === "Escape") {
    if (scene.clears && !covered && !page.local.chatting) page.wish("clear");
    else goBack(scene, page);
    return true;
  }
  const activates = key === "Enter" || key === " ";
  const typing = target.matches("input:not([type=range]), select") && key !== "Enter";
  if (covered || typing || target.closest("form")) return false;
  if (activates && target.matches("button:not(.ship), summary")) return false;
  if (key === "/" && scene.chat) {
    page.set({ chatting: true });
    page.wish("chat");
    return true;
  }
  const step = ARROWS[key];
  if (step && ["placing", "battle", "replay", "cheat"].includes(scene.screen)) {
    if (target.matches(".log, .panel, .ledger")) return false;
    page.wish("move", { square: step });
    return true;
  }
  if (scene.slider && (key === "Home" || key === "End")) {
    page.wish("go", { number: key === "Home" ? 0 : scene.slider.end });
    return true;
  }
  if (activates && event.repeat) return true;
  const gestures = GESTURES[scene.screen];
  const gesture = gestures && (/^[\p{L}\p{N}]$/u.test(key) ? "type" : gestures[key]);
  if (gesture) {
    page.wish(gesture, { text: key });
    return true;
  }
  const listed = scene.blocks?.flatMap((block) => (block.kind === "choices" ? block.buttons : []));
  const buttons = [scene.actions, scene.tools, scene.matches, listed].flat();
  const button =
    buttons.find((one) => one?.keys?.includes(key.length === 1 ? key.toLowerCase() : key)) ??
    (key === "Enter" ? listed?.find((one) => one.primary) : undefined);
  if (button) page.press(button);
  return Boolean(button);
}
