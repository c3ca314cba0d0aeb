// Draws the values of one check one above the other, so that two numbers are easy to compare.

import { h, icon } from "./dom.js";

/** @import { SumPart } from "./types.js" */

/** @param {SumPart} part */
export function sum({ lines, conclusion, holds }) {
  const tone = holds === null ? "open" : holds ? "same" : "different";
  const rows = lines.flatMap(({ label, value, is_number, compared }) => [
    h("dt", {}, label),
    // The key makes a number that changes a new element, which the stylesheet then flashes.
    h(
      "dd",
      {
        key: `${label} ${value}`,
        translate: is_number && "no",
        class: [is_number && "number", compared && "compared"],
      },
      value,
    ),
  ]);
  return [
    h("dl", { class: tone }, rows),
    conclusion &&
      h(
        "p.conclusion",
        { class: tone },
        holds !== null && icon(holds ? "same" : "different"),
        conclusion,
      ),
  ];
}
