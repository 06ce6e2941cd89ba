// Builds and finds elements. A string only ever becomes a text node.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces an element's children, leaving out the absent ones.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/**
 * @template {Element} E
 * @param {string} id
 * @param {new () => E} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * @param {Attributes} attributes
 * @param {() => void} pressed
 * @param {Child[]} children
 */
export function button(attributes, pressed, ...children) {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", pressed);
  return element;
}

/**
 * @param {string} id a form's
 * @param {() => void} submitted
 */
export function onSubmit(id, submitted) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    submitted();
  });
}

/**
 * Shows one control in place of another, and hands it the keyboard's focus if the other had it.
 * @param {HTMLElement} leaving
 * @param {HTMLElement} coming
 */
export function swap(leaving, coming) {
  const focused = document.activeElement === leaving;
  leaving.hidden = true;
  coming.hidden = false;
  if (focused) coming.focus({ preventScroll: true });
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
