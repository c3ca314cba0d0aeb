// The parts that scenes are made of: lines, buttons, tables and forms.

import { pair } from "./board.js";
import { h, icon } from "./dom.js";
import { chooser } from "./files.js";
import { sum } from "./sums.js";
import { words } from "./words.js";

/** @import { Button, Input, Page, Part, TablePart, Text } from "./types.js" */
/** @import { Child, Shape } from "./dom.js" */

const MOST_CHIPS = 8; // more choices than this make a list that drops down
const QUIET_ZONE = 4; // modules

/**
 * @param {Text} line
 * @param {string} [tag]
 */
export function line({ text, tone, loud, keys }, tag = "p") {
  const classes = [`tone-${tone}`, loud && "loud"];
  return h(tag, { class: classes }, words(text), keys && h("span.with-keys", {}, keys));
}

/**
 * A click leaves the focus where it was, so that Enter still does what the prompt says.
 * @param {Button} one
 * @param {Page} page
 * @param {string} [kind]
 * @param {Child[]} [content]
 */
export function button(one, page, kind = "action", content = undefined) {
  const properties = {
    type: "button",
    key: one.name,
    class: [kind, one.primary && "primary"],
    disabled: !one.enabled,
    "aria-pressed": one.on === undefined ? null : String(one.on),
    "aria-keyshortcuts": one.keys?.map((key) => (key === " " ? "Space" : key)).join(" "),
    onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
    onclick: () => page.press(one),
  };
  return h("button", properties, content ?? [one.icon && icon(one.icon), h("span", {}, one.label)]);
}

/**
 * @param {Button} one
 * @param {Page} page
 */
export function choice(one, page) {
  const card = button(one, page, "choice", [
    one.icon && icon(one.icon),
    h("span.words", {}, h("b", {}, words(one.label)), one.note && h("small", {}, one.note)),
    one.keys?.[0] && h("kbd.with-keys", { "aria-hidden": "true" }, one.keys[0]),
  ]);
  const properties = {
    key: one.name,
    class: [one.primary && "first", one.icon && `is-${one.icon}`],
  };
  return h("li", properties, card, one.beside && button(one.beside, page));
}

/**
 * @param {Input} one
 * @param {import("./dom.js").Properties} more
 */
function textInput(one, more) {
  const off = { autocomplete: "off", autocorrect: "off", spellcheck: "false" };
  const { name: id, value, placeholder } = one;
  return h("input", { type: "text", id, value, placeholder, maxlength: 600, ...off, ...more });
}

/**
 * @param {Input} one
 * @param {Page} page
 */
function field(one, page) {
  const { name, label, choices, value } = one;
  const note = one.note && h("small", {}, one.note);
  if (choices && choices.length <= MOST_CHIPS) {
    const chips = choices.map((text, number) => {
      const onchange = () => page.wish(name, { number });
      const radio = h("input", { type: "radio", name, checked: text === value, onchange });
      return h("label.chip", {}, radio, h("span", {}, text));
    });
    const group = { key: name, role: "radiogroup", "aria-label": label };
    const all = h("div.chips", { vars: { across: chips.length > 4 ? 3 : chips.length } }, chips);
    return h("div.field", group, h("span.caption", {}, label), all, note);
  }
  /** @param {{target: HTMLSelectElement}} event */
  const oninput = ({ target }) =>
    page.wish(name, choices ? { number: target.selectedIndex } : { text: target.value });
  const options = choices?.map((text) => h("option", { value: text }, text));
  const input = options
    ? h("select", { id: name, value, oninput }, options)
    : textInput(one, { oninput });
  return h("div.field", { key: name }, h("label.caption", { for: name }, label), input, note);
}

/**
 * The handler for a form of one input.
 * @param {(text: string) => void} take
 * @returns {(event: SubmitEvent & {target: HTMLFormElement}) => void}
 */
export const onSubmit = (take) => (event) => {
  event.preventDefault();
  take(event.target.querySelector("input")?.value ?? "");
};

/**
 * @param {Input} one
 * @param {Page} page
 */
function entry(one, page) {
  const onsubmit = onSubmit((text) => page.wish(one.name, { text }));
  const go = h("button.action", { "aria-label": `Send: ${one.label}` }, icon("next"));
  const label = h("label.caption", { for: one.name }, one.label);
  return h("form.field", { onsubmit }, label, h("div.joined", {}, textInput(one, {}), go));
}

const radar = () => h("div.scope", {}, h("i"));

/** @param {string[]} rows */
function qr(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const modules = rows.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  const label = { role: "img", "aria-label": "The QR code of the address below" };
  return h("svg", { viewBox, ...label }, h("path", { d: modules.join("") }));
}

/**
 * @param {TablePart} block
 * @param {Page} page
 */
function table({ heading, columns, rows, names }, page) {
  const head = columns.map((text) => (text ? h("th", { scope: "col" }, text) : h("td")));
  const body = rows.map(({ cells: texts, tone, loud, button: its, downloads = [] }) => {
    const cells = texts.map((text, column) =>
      h(
        "td",
        {
          "data-column": columns[column],
          ...(column === names && { class: "who", translate: "no" }),
        },
        h("bdi", {}, words(text)),
      ),
    );
    const properties = { class: [`tone-${tone}`, loud && "loud"] };
    const buttons = its && [its, ...downloads].map((one) => button(one, page));
    return h("tr", properties, cells, buttons && h("td.does", {}, h("div.several", {}, buttons)));
  });
  const properties = { tabindex: 0, role: "group", "aria-label": heading || "Figures" };
  const whole = [
    h("thead", {}, h("tr", {}, head, rows.some((row) => row.button) && h("td"))),
    h("tbody", {}, body),
  ];
  const kind = names === undefined ? columns.length > 4 && "long" : "ranking";
  return h("div.scrolls", properties, h("table", { class: kind }, whole));
}

/**
 * @param {Part} one
 * @param {Page} page
 * @returns {Child | Child[]}
 */
function content(one, page) {
  switch (one.kind) {
    case "lines":
      return one.lines.map((its) => line(its));
    case "table":
      return table(one, page);
    case "choices":
      return h(
        "ul",
        {},
        one.buttons.map((its) => choice(its, page)),
      );
    case "boards":
      return pair(one.boards, page);
    case "fields": {
      const details = one.fields.filter((its) => its.detail).map((its) => field(its, page));
      return [
        ...one.fields.filter((its) => !its.detail).map((its) => field(its, page)),
        details.length > 0 && h("details", {}, h("summary", {}, "Change these rules"), details),
      ];
    }
    case "entry":
      return entry(one.input, page);
    case "qr":
      return qr(one.rows);
    case "code":
      return h("p", { translate: "no", vars: { letters: [...one.text].length } }, one.text);
    case "commands":
      return one.commands.map((command) => h("code", { translate: "no" }, command));
    case "radar":
      return radar();
    case "sum":
      return sum(one);
    case "files":
      return chooser(one, page);
  }
}

/**
 * @param {Part[] | undefined} all
 * @param {Page} page
 * @returns {Shape}
 */
export function blocks(all, page) {
  const drawn = (all ?? []).map((one) => {
    const key = `${one.kind} ${one.kind === "entry" ? one.input.name : one.heading}`;
    const heading = one.heading && h("h2", {}, one.heading);
    return h(`section.block.${one.kind}`, { key }, heading, content(one, page));
  });
  return h("div.blocks", { key: "blocks" }, drawn);
}
