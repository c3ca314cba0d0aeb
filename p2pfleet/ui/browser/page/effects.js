// What is seen and heard when one scene follows another. No effect holds up a scene or a wish.

import { hitsText, hullShape, MARK_BOX, placeOf } from "./board.js";
import { create, drawing, h } from "./dom.js";
import { revealSalvo, revealSquare } from "./pan.js";

/** @import { Board, Scene } from "./types.js" */
/** @import { Shape } from "./dom.js" */
/** @import { Sound } from "./sound.js" */

const LONGEST = 3000; // ms, after which every effect has ended
const SALVO_GAP = 0.09; // seconds between the shots of a salvo
const REPLY_GAP = 550; // ms. A reply that comes sooner is held back, so that each shot is seen.
const MOST_PARTICLES = 36; // for one salvo
const [GROWN_FOR_A_HIT, GROWN_FOR_A_SINKING] = [120, 240]; // px, of a small grid's width

/**
 * @param {Element | null | undefined} layer
 * @param {Shape[]} shapes
 */
function flash(layer, shapes) {
  const group = create(h("div", {}, shapes));
  layer?.append(group);
  setTimeout(() => group.remove(), LONGEST);
}

/**
 * Thrown evenly in all directions, each as far as chance has it.
 * @param {string} kind
 * @param {number} count
 */
function particles(kind, count) {
  return Array.from({ length: count }, (_, at) => {
    const angle = (2 * Math.PI * (at + Math.random())) / count;
    const reach = 0.55 + 0.75 * Math.random();
    return h(`i.${kind}`, { vars: { x: Math.cos(angle) * reach, y: Math.sin(angle) * reach } });
  });
}

const fireball = () =>
  h("i.fireball", { vars: { turn: `${Math.random()}turn` } }, drawing("blast", MARK_BOX));

/** @param {number} count */
const splash = (count) => [
  h("i.ring"),
  h("i.ring.late"),
  h("i.spout", {}, drawing("spray", MARK_BOX)),
  ...particles("drop", count),
];

/** @param {number} count */
const burst = (count) => [h("i.smoke"), h("i.shock"), fireball(), ...particles("spark", count)];

/** Where the answer does not say whether this square hit. */
const smoke = () => [h("i.shock"), h("i.smoke.thick"), h("i.smoke.thick.late")];

/** @type {Record<string, (count: number) => Shape[]>} */
const LANDS_AS = { hit: burst, sunk: burst, untold: smoke };

/**
 * @param {Board} board
 * @param {Board} before
 * @param {(name: Sound, delay?: number) => void} playSound
 * @param {boolean} moving
 */
function land(board, before, playSound, moving) {
  const hit = Boolean(board.hits);
  playSound("cannon");
  playSound(board.caption ? "sink" : hit ? "hit" : "splash", 0.1);
  if (!moving) return;
  const count = Math.min(7, Math.floor(MOST_PARTICLES / board.last.length));
  const shapes = board.last.map((name, at) => {
    const vars = { ...placeOf(board, name), delay: `${at * SALVO_GAP}s` };
    return h("div.on", { vars }, (LANDS_AS[board.chart[name] ?? ""] ?? splash)(count));
  });
  for (const hull of board.hulls.filter(({ sunk }) => sunk)) {
    const { row, column, down, length } = hull;
    if (before.chart[`${board.rows[row]}${column + 1}`] === "sunk") continue;
    shapes.unshift(hullShape({ ...hull, sunk: false }, { class: ["sinking"] }));
    for (let at = 0; at < length; at += Math.ceil(length / 5)) {
      const place = { row: row + (down ? at : 0), column: column + (down ? 0 : at) };
      const when = 0.15 + (0.5 * at) / length;
      shapes.push(
        h("div.on", { vars: { ...place, delay: `${when}s` } }, fireball()),
        h("div.on", { vars: { ...place, delay: `${when + 0.9}s` } }, h("i.ring")),
      );
    }
  }
  const side = document.querySelector(`[data-board="${board.id}"]`);
  flash(side?.querySelector(".effects"), shapes);
  if (board.caption) showRibbon(board, board.caption, board.ours ? "loss" : "");
  else showCallout(board, side);
  if (hit) {
    const reach = board.caption ? 7 : board.ours ? 5 : 3;
    const steps = [1, -0.8, 0.6, -0.4, 0.2, 0].map((share, at) => ({
      transform: `translate(${share * reach}px, ${(at % 3) * share * -0.4 * reach}px)`,
    }));
    side?.querySelector(".pan")?.animate(steps, 320);
    if (board.ours) alarm(side, Boolean(board.caption));
    if (board.ours && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(70);
  }
}

/**
 * The answer in a word: beside a shot's square, or for a salvo in the middle of what is in view.
 * @param {Board} board
 * @param {Element | null} side
 */
function showCallout(board, side) {
  const salvo = board.last.length > 1;
  const text = salvo ? hitsText(board.hits ?? 0) : board.hits ? "Hit!" : "Miss";
  const word = h("b.callout", { class: board.hits && "struck", "aria-hidden": "true" }, text);
  if (salvo) return flash(side?.querySelector(".column"), [word]);
  const { row, column } = placeOf(board, board.last[0] ?? "A1");
  const inside = Math.min(Math.max(column, 0.6), board.columns - 1.6);
  const vars = { row: row < 2 ? row + 1.2 : row - 1, column: inside };
  flash(side?.querySelector(".effects"), [h("div.on", { vars }, word)]);
}

/**
 * The player's own ship is hit. A small grid grows for a moment, so that the hit can be seen.
 * @param {Element | null} side
 * @param {boolean} sunk
 */
function alarm(side, sunk) {
  flash(document.getElementById("sky-effects"), [h("div.alarm")]);
  const width = document.querySelector(".small + .swap")?.clientWidth;
  if (!width) return;
  const scale = Math.max((sunk ? GROWN_FOR_A_SINKING : GROWN_FOR_A_HIT) / width, 1.09);
  const [usual, grown] = [{ transform: "none" }, { transform: `scale(${scale})` }];
  const steps = [usual, { ...grown, offset: 0.12 }, { ...grown, offset: 0.85 }, usual];
  const small = side?.matches(".small") ? side.querySelector(".column") : null;
  small?.animate(steps, { duration: 1500, easing: "ease-in-out" });
}

/**
 * A ribbon across what is in view of a grid.
 * @param {Board} board
 * @param {string} text
 * @param {string} kind
 */
function showRibbon(board, text, kind) {
  const column = document.querySelector(`[data-board="${board.id}"] .column`);
  const low = placeOf(board, board.last[0] ?? "A1").row < board.rows.length / 2;
  flash(column, [h("p.ribbon", { class: [kind, low && "low"], "aria-hidden": "true" }, text)]);
}

function fireworks() {
  const rockets = Array.from({ length: 5 }, (_, at) => {
    const vars = {
      left: 12 + 19 * ((at * 3) % 5),
      top: 12 + 8 * Math.random(),
      hue: 48 - 9 * at,
    };
    return h("div.rocket", { vars: { ...vars, delay: `${at * 0.3}s` } }, particles("star", 16));
  });
  flash(document.getElementById("sky-effects"), rockets);
}

/**
 * The lines that follow the last of the old ones. The log that is sent has a limit.
 * @param {Scene} scene
 * @param {Scene} before
 */
export function newLines(scene, before) {
  const [now, old] = [scene.log ?? [], (before.log ?? []).map((line) => JSON.stringify(line))];
  for (let dropped = 0; dropped < old.length; dropped++) {
    const kept = old.slice(dropped);
    if (kept.every((line, at) => line === JSON.stringify(now[at]))) return now.slice(kept.length);
  }
  return now;
}

/** @param {Board} board */
const aimOf = (board) => `${board.cursor} ${board.marked} ${board.armed}`;

let lastLanding = { id: "", at: 0 };

/**
 * @param {Scene} scene which has just been drawn
 * @param {Scene} before
 * @param {(name: Sound, delay?: number) => void} playSound
 * @param {boolean} moving
 */
export function playEffects(scene, before, playSound, moving) {
  const same = scene.id === before.id && scene.match === before.match;
  const entered = scene.screen !== before.screen;
  for (const board of scene.boards ?? []) {
    const old = same && !entered ? before.boards?.find(({ id }) => id === board.id) : undefined;
    const held = board.use === "place" && String(board.selected) !== String(old?.selected);
    const landed = old && board.last.length && board.salvos === (old.salvos ?? 0) + 1;
    const focus = held ? board.selected[0] : (board.cursor ?? board.last[0]);
    if (focus && board.use && (held || board.cursor !== old?.cursor)) revealSquare(board, focus);
    if (!old) continue;
    if (landed) {
      const reply = board.ours && board.id !== lastLanding.id;
      const wait = reply ? lastLanding.at + REPLY_GAP - performance.now() : 0;
      lastLanding = { id: board.id, at: performance.now() };
      if (wait > 0) setTimeout(land, wait, board, old, playSound, moving);
      else land(board, old, playSound, moving);
    } else if (held) playSound("place");
    else if (aimOf(board) !== aimOf(old)) playSound("tick");
  }
  if (JSON.stringify(scene.ledger) !== JSON.stringify(before.ledger)) revealSalvo();
  if (scene.id !== before.id) return;
  /** @param {Scene} one */
  const fault = (one) => one.prompt?.find(({ tone }) => tone === "bad")?.text;
  if (!entered && fault(scene) && fault(scene) !== fault(before)) playSound("refuse");
  if (same && newLines(scene, before).some(({ tone }) => tone === "primary")) playSound("chat");
  if (entered && scene.screen === "battle") playSound("bell");
  else if (scene.rings !== before.rings && !scene.outcome) playSound("sonar", 0.6);
  if (scene.outcome && scene.outcome !== before.outcome) {
    playSound(scene.outcome === "victory" ? "victory" : "defeat");
    if (moving && scene.outcome === "victory") fireworks();
  }
}
