// Turns the pages of the hall's long lists, since nobody stands at a projector to scroll them.

const PAGE_EVERY = 8000; // ms
const LISTS = [
  [".screen-hall .tables", "button"],
  [".screen-hall .scrolls", "tbody tr"],
  [".screen-hall .card .lines", "p"],
];

/** @type {WeakMap<Element, number>} */
const touchedAt = new WeakMap();

/**
 * Brings the first item that is cut off to the top. After the last page comes the first again.
 * @param {Element} list
 * @param {string} items a selector
 */
function turn(list, items) {
  const { top, bottom } = list.getBoundingClientRect();
  const heading = list.querySelector("thead")?.getBoundingClientRect().height ?? 0;
  const boxes = [...list.querySelectorAll(items)].map((item) => item.getBoundingClientRect());
  const next = boxes.find((box) => box.bottom > bottom + 1);
  list.scrollTop = next ? list.scrollTop + next.top - top - heading : 0;
}

/** Starts turning. A list that someone has just scrolled by hand is left alone for a page. */
export function turnPages() {
  for (const gesture of ["wheel", "touchmove", "keydown"]) {
    addEventListener(gesture, ({ target }) => {
      const list = target instanceof Element && target.closest(".tables, .scrolls, .lines");
      if (list) touchedAt.set(list, Date.now());
    });
  }
  setInterval(() => {
    for (const [lists = "", items = ""] of LISTS) {
      for (const list of document.querySelectorAll(lists)) {
        if (Date.now() - (touchedAt.get(list) ?? 0) > PAGE_EVERY) turn(list, items);
      }
    }
  }, PAGE_EVERY);
}
