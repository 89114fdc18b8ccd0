// Builds elements. Text only ever goes in as text nodes, so nothing that a user wrote is markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function is a listener, as in `onclick`.
 * @param {Child[]} children
 * @returns {E}
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, String(value));
    else if (value != null && value !== false)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child != null && child !== false));
}

/**
 * Like `fill`, but the keyboard's focus stays on the element with the same `data-key`, or else the first.
 * @param {Element} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  const hadFocus = element.contains(document.activeElement);
  const key = document.activeElement?.getAttribute("data-key");
  fill(element, ...children);
  if (!hadFocus) return;
  const keyed = /** @type {HTMLElement[]} */ ([...element.querySelectorAll("[data-key]")]);
  (keyed.find((other) => other.dataset.key === key) ?? keyed[0])?.focus({ preventScroll: true });
}

/**
 * Makes the children those for these keys. One that is there already is left alone, which saves
 * laying it out again and keeps its focus.
 * @param {Element} element
 * @param {number[]} keys
 * @param {(key: number) => HTMLElement} make
 */
export function reconcile(element, keys, make) {
  const hadFocus = element.contains(document.activeElement);
  const children = /** @type {HTMLElement[]} */ ([...element.children]);
  const old = new Map(children.map((child) => [Number(child.dataset.key), child]));
  old.forEach((child, key) => keys.includes(key) || child.remove());
  keys.forEach((key, place) => {
    const child = old.get(key) ?? make(key);
    child.dataset.key = String(key);
    if (element.children[place] !== child)
      element.insertBefore(child, element.children[place] ?? null);
  });
  if (hadFocus && !element.contains(document.activeElement))
    element.querySelector("button")?.focus();
}

/**
 * @template {Element} [E=HTMLElement]
 * @param {string} id
 * @param {new () => E} [kind]
 * @returns {E}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {E} */ (/** @type {unknown} */ (element));
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick: () => onclick(), ...attributes }, label);
}

/**
 * @param {"p" | "div" | "button"} tag
 * @param {string} name The class that the style sheets know it by.
 */
function styled(tag, name) {
  return (/** @type {Child[]} */ ...children) => html(tag, { class: name }, ...children);
}

export const hint = styled("p", "hint");
export const buttonRow = styled("div", "row");
export const fieldGrid = styled("div", "fields");
export const submit = styled("button", "primary");

/** @type {(label: string, kind: string, ...children: Child[]) => HTMLElement} */
export const group = (label, kind, ...children) =>
  html("div", { class: kind, role: "group", "aria-label": label }, ...children);

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.setAttribute("aria-label", label);
  return html("label", { class: "field" }, html("span", {}, label), control);
}

/**
 * @param {string} label
 * @param {HTMLInputElement} box
 */
export function tick(label, box) {
  box.type = "checkbox";
  return html("label", { class: "tick" }, box, label);
}

/**
 * @param {[string, string][]} choices Each value with its label.
 * @param {() => unknown} onchange
 */
export function select(choices, onchange) {
  const options = choices.map(([value, label]) => html("option", { value }, label));
  return html("select", { onchange }, ...options);
}

/**
 * Writing an attribute repaints the element even if nothing has changed.
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
export function update(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
