// Builds elements and updates them in place. Strings only ever become text nodes.

const MAX_CHARACTERS = 400;

/** Control characters, and those that reorder the text around them. */
const DECEPTIVE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/**
 * Makes text from a page or a client fit to show.
 * @param {string} text
 */
export function plain(text) {
  return (text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text).replace(DECEPTIVE, '\ufffd');
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.map((child) => (typeof child === 'string' ? plain(child) : child)));
  return element;
}

/**
 * Leaves an unchanged text alone, so that a selection in it survives.
 * @param {Element} element
 * @param {string | number | null} value
 */
export function write(element, value) {
  const text = plain(String(value ?? ''));
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} label
 * @param {() => void} action
 */
export function button(label, action) {
  const element = h('button', { type: 'button' }, label);
  element.addEventListener('click', action);
  return element;
}

/**
 * A region of the page. It can take the focus, for when the control that had it is gone.
 * @param {string} name
 * @param {Node[]} children
 */
export function card(name, ...children) {
  return h('section', { class: 'card', id: name.toLowerCase(), 'aria-label': name, tabindex: '-1' }, h('h2', {}, name), ...children);
}

/**
 * @template Item
 * @typedef {{element: HTMLElement, update: (item: Item) => void}} View
 */

/**
 * Keeps one child for each item. A child never moves: that would drop its focus, or put another button under the pointer.
 * @template Item
 * @param {HTMLElement} element
 * @param {(item: Item) => string | number} keyOf
 * @param {(item: Item) => View<Item>} create
 * @returns {View<Item[]>}
 */
export function keyed(element, keyOf, create) {
  /** @type {Map<string | number, View<Item>>} */
  const views = new Map();
  return {
    element,
    update(items) {
      const keys = new Set(items.map(keyOf));
      for (const [key, view] of views) {
        if (keys.has(key)) continue;
        view.element.remove();
        views.delete(key);
      }
      for (const item of items) {
        const view = views.get(keyOf(item)) ?? create(item);
        views.set(keyOf(item), view);
        view.update(item);
        if (!view.element.parentNode) element.append(view.element);
      }
    },
  };
}

/**
 * Runs a change. If that removes or hides the focused control, the focus goes to the nearest row or region left.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const chain = [];
  for (let element = document.activeElement; element; element = element.parentElement) {
    if (element instanceof HTMLElement && (chain.length === 0 || element.hasAttribute('tabindex'))) chain.push(element);
  }
  change();
  const heir = chain.find((element) => element.checkVisibility());
  if (heir !== chain[0]) heir?.focus();
}
