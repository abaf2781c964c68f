// The list of tabs.
/** @import {Api, Status, Target} from './api.js' */
import { confirmation } from './confirmation.js';
import { card, h, keyed } from './dom.js';
import { tab } from './tab.js';

/**
 * @param {Api} api
 * @returns {import('./dom.js').View<{status: Status, targets: Target[]}>}
 */
export function tabs(api) {
  const dialog = confirmation();
  /** @type {import('./dom.js').View<import('./tab.js').Tab[]>} */
  const list = keyed(h('ul', { class: 'rows' }), ({ target }) => target.id, ({ target }) => tab(api, target.id, dialog.ask));
  return {
    element: card('Tabs', list.element, h('p', { class: 'none' }, 'No tab is open.'), dialog.element),
    update({ status, targets }) {
      const pages = targets.filter((target) => target.type === 'page' && target.parent === null);
      list.element.hidden = pages.length === 0;
      list.update(pages.map((target) => ({ target, status })));
    },
  };
}
