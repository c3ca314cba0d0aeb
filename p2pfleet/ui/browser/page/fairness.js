// Lays out a verdict, the ways to cheat, and each step of cheating.

import { blocks, line } from "./blocks.js";
import { roster, side } from "./board.js";
import { h, icon } from "./dom.js";
import { words } from "./words.js";

/** @import { Page, Scene } from "./types.js" */
/** @import { Child, Shape } from "./dom.js" */

/** @type {Record<string, string>} */
const SIGNS = { good: "same", bad: "different" };

/**
 * The headline, in a band of its colour. A new one is a new element, so it is stamped afresh.
 * @param {Scene} scene
 */
function answer({ headline }) {
  if (!headline) return null;
  const sign = SIGNS[headline.tone];
  const properties = { key: headline.text, class: `is-${headline.tone}` };
  return h("div.answer", properties, sign && icon(sign), h("h2", {}, words(headline.text)));
}

/**
 * @param {{
 *   seascape(): Shape,
 *   prompt(scene: Scene): Shape,
 *   actions(scene: Scene, page: Page): Shape,
 *   inputHint(touch: string, keys: string): Shape,
 * }} parts those that all screens share
 * @returns {Record<string, (scene: Scene, page: Page) => (Child | Child[])[]>}
 */
export const fairnessScreens = ({ seascape, prompt, actions, inputHint }) => ({
  verdict: (scene, page) => [
    h(
      "div.paper",
      { key: "paper" },
      answer(scene),
      blocks(scene.blocks, page),
      h("div.foot", {}, prompt(scene), actions(scene, page)),
    ),
  ],

  ways: (scene, page) => [
    seascape(),
    h("div.card", {}, scene.headline && line(scene.headline, "h2"), blocks(scene.blocks, page)),
  ],

  cheat(scene, page) {
    const [board] = scene.boards ?? [];
    const movable = board?.use === "place";
    const hint = "Drag a ship to move it. Tap it to turn it.";
    return [
      answer(scene),
      h(
        "div.stage",
        { key: "stage" },
        board && side(board, page),
        movable && inputHint(hint, "Drag a ship to move it. Click it to turn it."),
        movable && h("div.unseen", { key: "ships" }, roster(board, page)),
      ),
      blocks(scene.blocks, page),
      h("div.foot", { key: "foot" }, prompt(scene), actions(scene, page)),
    ];
  },
});
