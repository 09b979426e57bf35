// Builds elements. A string is only ever a text node, so names and chat cannot become markup.

/**
 * @typedef {Node | string | number | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | null | undefined
 *   | ((event: any) => unknown)>} Attributes `onclick` and the like take listeners
 */

/** @param {Child[]} children */
const nodesOf = (children) =>
  children
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : String(child)));

/** @template {Element} E @param {E} element @param {Attributes} attributes */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && typeof value === "boolean") {
      element.setAttribute(name, String(value));
    } else if (value === false || value === null || value === undefined) {
      element.removeAttribute(name);
    } else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/** @template {Element} E @param {E} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodesOf(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes | string} [attributes] a string is the class
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const all = typeof attributes === "string" ? { class: attributes || null } : attributes;
  return fill(set(document.createElement(tag), all), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(element, attributes), ...children);
}

/** Spares a live region from being read out again. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Fills `element` anew only if `data` has changed, so that focus and a press under way survive.
 * @param {Element} element @param {unknown} data @param {() => Child[]} draw
 * @returns {boolean} whether it had
 */
export function redraw(element, data, draw) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(element) === key) return false;
  drawnFrom.set(element, key);
  const focused = element.contains(document.activeElement);
  const address = document.activeElement?.getAttribute("href");
  fill(element, ...draw());
  if (!focused) return true;
  const link = [...element.querySelectorAll("a")].find((a) => a.getAttribute("href") === address);
  (link ?? element.querySelector("button"))?.focus({ preventScroll: true });
  return true;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`index.html has no #${id}`);
  return element;
}

/** A name, kept from turning the text around it right to left. @param {string} name */
export const nameTag = (name) => h("bdi", "name", name);

export const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @param {number} ms @param {() => void} task @param {AbortSignal} signal */
export function every(ms, task, signal) {
  const timer = setInterval(task, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}
