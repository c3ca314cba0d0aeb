// Draws a grid as it is sent, and turns taps and drags on it into wishes. It knows no rules.

import { drawing, h, unchanged } from "./dom.js";
import { watchEdges } from "./pan.js";
import { words } from "./words.js";

/** @import { Board, Hull, Page, ShipState } from "./types.js" */

export const MARK_BOX = "-.5 -.5 1 1";
const EDGES = ["left", "right", "up", "down"];

/**
 * @param {Board} board
 * @param {string} name
 */
export const placeOf = (board, name) => ({
  row: board.rows.indexOf(name.charAt(0)),
  column: Number(name.slice(1)) - 1,
});

/** @param {number} hits */
export const hitsText = (hits) => `${hits || "no"} hit${hits === 1 ? "" : "s"}`;

/**
 * @param {Hull} hull
 * @param {import("./dom.js").Properties} [properties]
 */
export function hullShape({ row, column, length, down, shape, sunk }, properties = {}) {
  const classes = [sunk && "wreck", ...(properties.class ?? [])];
  const vars = { row, column, length, turn: down ? "90deg" : "0deg" };
  return h("div.hull", { ...properties, class: classes, vars }, drawing(shape, `0 0 ${length} 1`));
}

/**
 * The marks that shots have left. They share one drawing, which is far quicker to lay out than many.
 * @param {Board} board
 */
function marks(board) {
  const shapes = Object.entries(board.chart).flatMap(([name, mark]) => {
    if (mark === "ship" || mark === "water" || (mark === "untold" && board.labels[name])) return [];
    const { row: y, column: x } = placeOf(board, name);
    return [h("use", { key: name, href: mark === "hit" ? "#scorch" : `#${mark}`, x, y })];
  });
  const viewBox = `-.5 -.5 ${board.columns} ${board.rows.length}`;
  return h("svg.marks", { key: "marks", viewBox }, shapes);
}

/**
 * Everything that lies on the water.
 * @param {Board} board
 */
function layers(board) {
  /**
   * @param {string} kind
   * @param {string} name
   * @param {import("./dom.js").Child[]} children
   */
  const on = (kind, name, ...children) =>
    h(`div.on.${kind}`, { key: `${kind} ${name}`, vars: placeOf(board, name) }, children);
  const hulls = board.hulls.map((hull, at) =>
    hullShape(hull, {
      key: board.use === "place" ? at : `${hull.row} ${hull.column}`,
      class: [at === board.held && "held", board.misplaced?.includes(at) && "misplaced"],
    }),
  );
  const heat = Object.entries(board.heat).map(([name, heat]) =>
    h("div.on.heat", { key: `heat ${name}`, vars: { ...placeOf(board, name), heat } }),
  );
  const flames = Object.keys(board.chart)
    .filter((name) => board.chart[name] === "hit")
    .map((name) => on("hit", name, h("div.flame", {}, drawing("flame", MARK_BOX))));
  // A label may begin with the terminal's sign for its mark, which is drawn here.
  const labels = Object.entries(board.labels).map(([name, label]) => {
    const mark = board.chart[name];
    const kind = board.guessed.includes(name) ? `guess.guess-${label.charAt(0)}` : `of-${mark}`;
    return on(`label.${kind}`, name, h("span", {}, label.replace(/[^\w%]/g, "")));
  });
  const placing = board.use === "place";
  return [
    ...heat,
    ...board.glowing.map((name) => on("glow", name)),
    ...(placing ? [] : board.selected).map((name) => on("selected", name)),
    ...hulls,
    marks(board),
    ...flames,
    ...labels,
    ...board.doubted.map((name) => on("doubted", name)),
    ...board.last.map((name) => on("last", name, drawing("aimed", MARK_BOX))),
    ...(placing ? [] : board.wrong).map((name) => on("lie", name, drawing("lie", MARK_BOX))),
    ...board.marked.map((name) => on("marked", name, drawing("icon-aim", "0 0 24 24"))),
  ];
}

/**
 * The squares as a screen reader and a finger meet them.
 * @param {Board} board
 */
function cells(board) {
  return board.rows.map((letter, row) => {
    const squares = Array.from({ length: board.columns }, (_, column) => {
      const name = `${letter}${column + 1}`;
      const marked = board.marked.includes(name) && "marked";
      const hinted = board.glowing.includes(name) && "likely";
      const meaning = board.meanings[board.chart[name] ?? ""];
      const said = [name, meaning, board.labels[name], hinted, marked];
      return { name, label: said.filter(Boolean).join(", ") };
    });
    /** @type {(square: {name: string, label: string}, column: number) => import("./dom.js").Shape} */
    const cell = ({ name, label }, column) =>
      h("div", {
        role: "gridcell",
        id: `${board.id}-${name}`,
        class: ["ship", "hit", "sunk"].includes(board.chart[name] ?? "") && "aboard",
        "aria-label": label,
        "data-square": `${row} ${column}`,
      });
    const make = () => h("div", { role: "row" }, squares.map(cell));
    return unchanged(`${board.id} ${letter}`, squares, make);
  });
}

/**
 * The square under the pointer, or the nearest if it has left the grid.
 * @param {Board} board
 * @param {MouseEvent} event
 * @returns {[number, number]}
 */
function squareAt(board, event) {
  const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
  /** @type {(share: number, count: number) => number} */
  const index = (share, count) => Math.max(0, Math.min(Math.floor(share * count), count - 1));
  return [
    index((event.clientY - box.top) / box.height, board.rows.length),
    index((event.clientX - box.left) / box.width, board.columns),
  ];
}

/**
 * By the element, since a screen reader's click has no position.
 * @param {Event} event
 */
function squareOf(event) {
  const [row, column] = /** @type {HTMLElement} */ (event.target).dataset.square?.split(" ") ?? [];
  return row && /** @type {[number, number]} */ ([Number(row), Number(column)]);
}

/** Where the ship in hand was last dragged to, from the press until the click that follows it. */
let dragged = "";

/**
 * @param {Board} board
 * @param {Page} page
 * @returns {Record<string, (event: PointerEvent) => void>}
 */
function handlers(board, page) {
  /** @type {(event: Event, name: string, secondary: boolean) => void} */
  const send = (event, name, secondary) => {
    const square = squareOf(event);
    if (square) page.wish(name, { square, number: Number(secondary) });
  };
  if (board.use === "aim" || board.use === "try") {
    return {
      onclick: (event) => send(event, "click", page.local.pencil),
      oncontextmenu(event) {
        event.preventDefault();
        send(event, "click", true);
      },
    };
  }
  if (board.use !== "place") return {};
  return {
    onpointerdown(event) {
      dragged = "";
      if (!(event.isPrimary && /** @type {Element} */ (event.target).matches(".aboard"))) return;
      /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
      dragged = String(squareOf(event));
      send(event, "press", true);
    },
    onpointermove(event) {
      const square = squareAt(board, event);
      if (!(dragged && event.isPrimary && event.buttons) || dragged === String(square)) return;
      dragged = String(square);
      page.wish("drag", { square });
    },
    onpointerup: (event) => dragged && event.isPrimary && page.wish("release"),
    onclick(event) {
      if (!dragged) send(event, "press", false); // on water, where a drag pans instead
      dragged = "";
    },
    oncontextmenu: (event) => event.preventDefault(),
  };
}

/**
 * @param {ShipState} ship
 */
function shipState({ name, shape, marks }) {
  const sunk = marks[0] === "sunk";
  const hits = marks.filter((mark) => mark === "hit").length;
  return [
    h(
      "span.model",
      { class: sunk && "wreck", vars: { length: marks.length } },
      drawing(shape, `0 0 ${marks.length} 1`),
      marks.map((mark) => h("i", { class: mark })),
    ),
    h("span.name", { class: sunk && "gone" }, name),
    h("span.unseen", {}, `, ${marks.length} long, ${sunk ? "sunk" : `${hits} hit`}`),
  ];
}

/**
 * While placing, each ship is a button, so that Tab takes the next one.
 * @param {Board} board
 * @param {Page} page
 */
export function roster(board, page) {
  const ships = board.roster ?? [];
  const squares = ships.reduce((sum, ship) => sum + ship.marks.length, 0);
  const items = ships.map((ship, number) => {
    if (board.use !== "place") return h("li", {}, shipState(ship));
    const select = () => page.wish("select", { number });
    const held = String(number === board.held);
    const properties = { type: "button", "aria-pressed": held, onfocus: select, onclick: select };
    return h("li", {}, h("button.ship", properties, shipState(ship)));
  });
  const vars = { squares, ships: ships.length };
  const classes = [ships.length > 6 && "many", !board.fleet_shown && "tally"];
  return h("ul.roster", { class: classes, vars }, items);
}

/** @param {Board} board */
const sizeOf = (board) => ({ rows: board.rows.length, columns: board.columns });

/**
 * Only the picture, for where many stand side by side.
 * @param {Board} board
 */
export function thumbnail(board) {
  const properties = { class: board.active && "active", vars: sizeOf(board) };
  return h("div.thumbnail", properties, h("div.sea", { "aria-hidden": "true" }, layers(board)));
}

/**
 * A grid under its title and over its fleet.
 * @param {Board} board
 * @param {Page} page
 * @param {import("./dom.js").Properties} [properties]
 */
export function side(board, page, properties = {}) {
  const cursor = board.cursor ? placeOf(board, board.cursor) : undefined;
  /** @type {(labels: (string | number)[], lit?: number) => import("./dom.js").Shape[]} */
  const axis = (labels, lit) =>
    labels.map((text, at) => h("span", { class: at === lit && "lit" }, text));
  const numbers = Array.from({ length: board.columns }, (_, at) => at + 1);
  const grid = {
    role: "grid",
    tabindex: 0,
    "aria-label": board.title,
    "aria-activedescendant": board.cursor && `${board.id}-${board.cursor}`,
    ...handlers(board, page),
  };
  const ring = h("i", { class: board.use === "aim" && !board.armed && "spent" });
  const unread = { "aria-hidden": "true", translate: "no" };
  const chart = h(
    "div.chart",
    {},
    h("div.numbers", unread, axis(numbers, cursor?.column)),
    h("div.letters", unread, axis(board.rows, cursor?.row)),
    h(
      "div.sea",
      {},
      h("div.waves"),
      unchanged(`${board.id} layers`, board, () =>
        h("div.layers", { ...unread, "data-title": board.title }, layers(board)),
      ),
      cursor && h("div.on.reticle", { key: "reticle", vars: cursor }, ring),
      h("div.cells", grid, cells(board)),
      h("div.effects", { key: "effects", "aria-hidden": "true" }),
    ),
  );
  const listed = board.roster && board.use !== "place";
  return h(
    "section.side",
    {
      ...properties,
      key: board.id,
      class: [properties.class, board.use, board.active && "active", listed && "listed"],
      "data-board": board.id,
      vars: sizeOf(board),
    },
    h(
      "div.column",
      {},
      h("h2", {}, words(board.title)),
      h(
        "div.window",
        {},
        h("div.pan", { made: watchEdges }, chart),
        EDGES.map((edge) => h(`i.more.${edge}`)),
      ),
      listed && unchanged(`${board.id} roster`, board.roster, () => roster(board, page)),
    ),
  );
}

/**
 * @param {Board[] | undefined} boards
 * @param {Page} page
 */
export function pair(boards, page) {
  const sides = boards?.map((board) => side(board, page));
  return h("div.pair", {}, sides);
}
