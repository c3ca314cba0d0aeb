// Describes elements, and changes only what differs, so that focus, scrolling and animations last.
// A string always becomes a text node: nothing here can read one as markup.

/** @typedef {Record<string, any>} Properties */
/** @typedef {{tag: string, properties: Properties, children: Shape[], text?: string, node?: Node}} Shape */
/** @typedef {Shape | string | number | false | null | undefined} Child */

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "use", "path", "circle"]);

/**
 * Besides attributes and `on…` handlers, a property may be `key`, `vars` (CSS variables), `value`,
 * `checked`, or `made` (called with the new element).
 * @param {string} selector a tag, and any classes after dots
 * @param {Properties} [properties]
 * @param {...(Child | Child[])} children
 * @returns {Shape}
 */
export function h(selector, properties = {}, ...children) {
  const [tag = "", ...classes] = selector.split(".");
  const names = [...classes, ...[properties.class].flat()].filter(Boolean).join(" ");
  return {
    tag,
    properties: { ...properties, class: names || null },
    children: children.flat().flatMap((child) => {
      if (typeof child === "object" && child) return [child];
      const text = child || child === 0 ? String(child) : "";
      return text ? [{ tag: "#text", properties: {}, children: [], text }] : [];
    }),
  };
}

/**
 * One of the shapes that the page defines.
 * @param {string} id
 * @param {string} viewBox
 * @param {Properties} [properties]
 */
export function drawing(id, viewBox, properties = {}) {
  return h("svg", { viewBox, "aria-hidden": "true", ...properties }, h("use", { href: `#${id}` }));
}

/** @param {string} name */
export const icon = (name) => drawing(`icon-${name}`, "0 0 24 24", { class: "icon" });

/** @type {Map<string, {from: string, shape: Shape}>} */
const made = new Map();

/**
 * The very shape that was made last time, if what it is made from is the same. `render` skips it.
 * @param {string} name
 * @param {unknown} source
 * @param {() => Shape} make
 */
export function unchanged(name, source, make) {
  const [from, last] = [JSON.stringify(source), made.get(name)];
  const shape = last?.from === from ? last.shape : make();
  made.set(name, { from, shape });
  return shape;
}

/** @type {WeakMap<Node, Shape[]>} */
const drawn = new WeakMap();

/**
 * Makes those the parent's children. A browser that translates the page puts nodes of its own in
 * place of ours. They stay for as long as the parent's text and the kinds of its children do.
 * @param {Element} parent
 * @param {Shape[]} shapes
 */
export function render(parent, shapes) {
  const before = drawn.get(parent) ?? [];
  drawn.set(parent, shapes);
  if (shapes.length === before.length && shapes.every((one, at) => isLike(one, before[at]))) {
    shapes.forEach((shape, at) => {
      update(/** @type {Node} */ (before[at]?.node), shape, before[at]);
    });
    return;
  }
  /** @type {Map<string, Shape[]>} */
  const spare = new Map();
  for (const old of before.filter((one) => one.text === undefined)) {
    const alike = spare.get(kindOf(old));
    if (alike) alike.push(old);
    else spare.set(kindOf(old), [old]);
  }
  const olds = shapes.map((shape) => spare.get(kindOf(shape))?.shift());
  const kept = new Set(olds.map((old) => old?.node));
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  shapes.forEach((shape, at) => {
    const old = olds[at];
    const node = old?.node ?? blank(shape);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    update(node, shape, old);
  });
}

/**
 * An element that no later `render` looks after.
 * @param {Shape} shape
 */
export function create(shape) {
  const node = blank(shape);
  update(node, shape);
  return /** @type {HTMLElement} */ (node);
}

/** @param {Shape} shape */
const kindOf = (shape) => `${shape.tag} ${shape.properties.key ?? ""}`;

/** @type {(shape: Shape, old?: Shape) => boolean} */
const isLike = (shape, old) =>
  old !== undefined && kindOf(shape) === kindOf(old) && shape.text === old.text;

/** @param {Shape} shape */
function blank({ tag, text }) {
  if (text !== undefined) return document.createTextNode(text);
  return SVG_TAGS.has(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

/**
 * @param {Node} node
 * @param {Shape} shape
 * @param {Shape} [old]
 */
function update(node, shape, old) {
  if (shape === old) return;
  shape.node = node;
  if (shape.text !== undefined) return;
  const element = /** @type {HTMLInputElement} */ (node);
  const [before, now] = [old?.properties ?? {}, shape.properties];
  if (shape.children.length || old?.children.length) render(element, shape.children);
  for (const name in { ...before, ...now }) {
    const value = now[name];
    if (name === "vars") {
      for (const variable in { ...before.vars, ...value }) {
        const its = value?.[variable];
        if (its !== before.vars?.[variable]) element.style.setProperty(`--${variable}`, its ?? "");
      }
    } else if (name === "checked" || name.startsWith("on")) {
      Reflect.set(element, name, value ?? null);
    } else if (value === before[name] || name === "key" || name === "made") {
      // nothing to change
    } else if (name === "value") {
      const typing = element === document.activeElement && element.type === "text";
      if (!typing) element.value = value;
    } else if (value === null || value === undefined || value === false) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  if (!old) now.made?.(element);
}
