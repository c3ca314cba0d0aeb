// Scrolls what is too large for its place, and shows on which sides there is more of a grid.

/** @import { Board } from "./types.js" */

const SLACK = 8; // px, which hide no more than the grid's frame

/** @param {Element} pan */
function showEdges(pan) {
  const { scrollLeft, scrollTop } = pan;
  const hidden = {
    left: scrollLeft,
    right: pan.scrollWidth - pan.clientWidth - scrollLeft,
    up: scrollTop,
    down: pan.scrollHeight - pan.clientHeight - scrollTop,
  };
  for (const [edge, pixels] of Object.entries(hidden)) {
    pan.toggleAttribute(`data-${edge}`, pixels > SLACK);
  }
}

/**
 * Keeps the marks on a grid's edges right, as it is panned or its room changes.
 * @param {Element} pan
 */
export function watchEdges(pan) {
  const sizes = new ResizeObserver(() => (pan.isConnected ? showEdges(pan) : sizes.disconnect()));
  for (const element of [pan, ...pan.children]) sizes.observe(element);
  pan.addEventListener("scroll", () => showEdges(pan));
}

/**
 * Scrolls no further than is needed to see an element, and `margin` px on each side of it.
 * @param {Element} element
 * @param {Element} scroller
 * @param {number} margin
 */
function scrollTo(element, scroller, margin) {
  const [inner, outer] = [element.getBoundingClientRect(), scroller.getBoundingClientRect()];
  /** @type {(before: number, after: number) => number} */
  const step = (before, after) => Math.min(before - margin, 0) + Math.max(after + margin, 0);
  scroller.scrollBy(
    step(inner.left - outer.left, inner.right - outer.right),
    step(inner.top - outer.top, inner.bottom - outer.bottom),
  );
}

/**
 * Pans a large grid until that square is in view.
 * @param {Board} board
 * @param {string} name
 */
export function revealSquare(board, name) {
  const cell = document.getElementById(`${board.id}-${name}`);
  const pan = cell?.closest(".pan");
  if (cell && pan) scrollTo(cell, pan, cell.clientWidth);
}

/** Scrolls the ledger to the salvo that is pointed at, or else contradicted, or else the latest. */
export function revealSalvo() {
  const ledger = document.querySelector(".ledger");
  const salvo = [".current", ".doubted", "li"]
    .map((one) => ledger?.querySelector(one))
    .find(Boolean);
  if (ledger && salvo) scrollTo(salvo, ledger, salvo.clientWidth / 2);
}
