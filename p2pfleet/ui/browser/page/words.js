// Marks the words that a browser must leave alone when it translates the page.

import { h } from "./dom.js";

const SQUARE_OR_ADDRESS = String.raw`[A-Z]\d{1,2}|http:\S+`;

let [known, fixed] = ["[]", patternFor([])];

/** @param {string[]} names */
function patternFor(names) {
  const longestFirst = names.filter(Boolean).sort((one, other) => other.length - one.length);
  const literal = longestFirst.map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const any = [...literal, SQUARE_OR_ADDRESS].join("|");
  return new RegExp(String.raw`(?<![\p{L}\p{N}])(${any})(?![\p{L}\p{N}])`, "u");
}

/**
 * Sets the names of the people in the scene that is about to be drawn.
 * @param {string[]} names
 */
export function setNames(names) {
  const now = JSON.stringify(names);
  if (now !== known) [known, fixed] = [now, patternFor(names)];
}

/**
 * Returns the text in pieces, with each name, square and address in an element of its own.
 * @param {string} text
 */
export const words = (text) =>
  text.split(fixed).map((piece, at) => (at % 2 ? h("bdi", { translate: "no" }, piece) : piece));
