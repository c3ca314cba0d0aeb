// Returns a sentence for each thing on the page that is cut off, overlaps another, is too small or is empty.
// What a finger can scroll to is not cut off, and nor is a title that ends in an ellipsis.
() => {
  const SLACK = 1.5; // px
  const [LEAST_TYPE, LEAST_BUTTON, LEAST_SQUARE] = [10, 30, 20]; // px
  const SCROLLS_SIDEWAYS = ".pan, .ledger, .scrolls";
  const NEVER_SCROLLS = ".screen-placing, .screen-battle, .screen-watch, .screen-replay";
  const FLOATS = ".foot, .numbers, .letters, .away, .chat"; // over whatever is beneath, by design
  const AXES = [
    ["left", "right", "overflowX"],
    ["top", "bottom", "overflowY"],
  ];
  const root = document.querySelector("dialog[open]") ?? document.getElementById("game");
  const faults = new Set();
  const isShown = (element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    !element.closest(".unseen, .effects, .callout, .ribbon, .thumbnail, option");
  const typeSize = (element) => Number.parseFloat(getComputedStyle(element).fontSize);
  const named = (element) =>
    `${element.localName}.${element.classList} "${element.textContent.slice(0, 30)}"`;

  /** Returns the part of a box that is in view, and notes if the rest can never be. */
  function inView(whole, element, from) {
    const box = { left: whole.left, right: whole.right, top: whole.top, bottom: whole.bottom };
    const reachable = {};
    for (let around = from; around; around = around.parentElement) {
      const [style, edges] = [getComputedStyle(around), around.getBoundingClientRect()];
      const last = around === root;
      if (style.display === "contents") continue;
      for (const [start, end, overflow] of AXES) {
        const holds = last || style[overflow] !== "visible" || around.matches("button");
        if (!holds) continue;
        const [least, most] = last
          ? [Math.max(edges[start], 0), Math.min(edges[end], end === "right" ? innerWidth : innerHeight)]
          : [edges[start], edges[end]];
        const scrolls = ["auto", "scroll"].includes(style[overflow]);
        reachable[end] ||=
          end === "right"
            ? style.textOverflow === "ellipsis" || (scrolls && around.matches(SCROLLS_SIDEWAYS))
            : scrolls && !around.matches(NEVER_SCROLLS);
        if (!reachable[end] && (box[start] < least - SLACK || box[end] > most + SLACK)) {
          faults.add(`${named(element)} is cut off by ${named(around)}`);
        }
        [box[start], box[end]] = [Math.max(box[start], least), Math.min(box[end], most)];
      }
      if (last) break;
    }
    return box;
  }

  const things = [];
  for (const element of root.querySelectorAll("button:not(.swap), input, select, .sea, .model, .qr svg")) {
    if (!isShown(element)) continue;
    const box = element.getBoundingClientRect();
    things.push({ element, box: inView(box, element, element.parentElement) });
    if (element.matches("button") && Math.min(box.width, box.height) < LEAST_BUTTON) {
      faults.add(`${named(element)} is too small to tap`);
    }
    if (element.matches("[type=text], select") && typeSize(element) < 16) {
      faults.add(`${named(element)} has type so small that an iPhone zooms in on it`);
    }
  }
  for (const key of root.querySelectorAll("kbd:empty")) {
    faults.add(`${named(key.parentElement)} has a box for a key, with no key in it`);
  }
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [element, range] = [texts.currentNode.parentElement, new Range()];
    if (!(texts.currentNode.data.trim() && isShown(element))) continue;
    const size = typeSize(element);
    if (size === 0) continue;
    if (size < LEAST_TYPE) faults.add(`${named(element)} is in type of ${size} px`);
    range.selectNode(texts.currentNode);
    for (const { left, right, top, bottom } of range.getClientRects()) {
      const air = (bottom - top - 0.8 * size) / 2; // a line's box is taller than its letters
      const letters = { left, right, top: top + air, bottom: bottom - air };
      things.push({ element, box: inView(letters, element, element) });
    }
  }

  things.forEach((one, at) => {
    for (const other of things.slice(at + 1)) {
      const [a, b] = [one.element, other.element];
      const shared = ([start, end]) =>
        Math.min(one.box[end], other.box[end]) - Math.max(one.box[start], other.box[start]) > SLACK;
      if (!AXES.every(shared) || a.contains(b) || b.contains(a)) continue;
      if (a.closest(FLOATS) === b.closest(FLOATS)) faults.add(`${named(a)} overlaps ${named(b)}`);
    }
  });

  for (const side of [...root.querySelectorAll(".side")].filter(isShown)) {
    const inPlay = side.matches(":is(.aim, .place, .try):not(.small)");
    const [pan, square] = [side.querySelector(".pan"), side.querySelector("[role=gridcell]")];
    const { width } = square.getBoundingClientRect();
    if (inPlay && width < LEAST_SQUARE - 0.1) faults.add(`the squares in play are ${width} px wide`);
    const hidden = Math.max(pan.scrollWidth - pan.clientWidth, pan.scrollHeight - pan.clientHeight);
    if (hidden > SLACK && !(inPlay && [...side.querySelectorAll(".more")].some(isShown))) {
      faults.add(`${hidden} px of a grid are out of sight, with nothing to show it`);
    }
  }
  return [...faults];
}
