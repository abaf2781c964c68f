// The browsers, and why one is down.
/** @import {Status, Upstream} from './api.js' */
/** @import {View} from './dom.js' */
import { card, h, keyed, write } from './dom.js';
import { bytes, count, facts } from './format.js';

/**
 * @param {Upstream} first
 * @returns {View<Upstream>}
 */
function row({ name }) {
  const state = h('span');
  const figures = h('p', { class: 'muted' });
  const trouble = h('p', { class: 'failure' });
  return {
    element: h('li', {}, h('div', { class: 'line' }, h('h3', { class: 'cut' }, name), state), figures, trouble),
    update({ up, product, tabs, queuedBytes, reconnects, trouble: cause }) {
      state.className = up ? 'badge good' : 'badge bad';
      write(state, up ? 'up' : 'down');
      write(figures, facts(product, up && count(tabs, 'tab'), queuedBytes && `${bytes(queuedBytes)} queued`,
        reconnects && count(reconnects, 'reconnect')));
      write(trouble, cause);
    },
  };
}

/** @returns {View<Status>} */
export function upstreams() {
  const list = keyed(h('ul', { class: 'rows' }), (upstream) => upstream.name, row);
  return { element: card('Upstreams', list.element), update: (status) => list.update(status.upstreams) };
}
