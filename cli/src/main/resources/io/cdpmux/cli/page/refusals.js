// The commands that the daemon refused last, newest first.
/** @import {Refusal, Status} from './api.js' */
/** @import {View} from './dom.js' */
import { card, h } from './dom.js';
import { facts } from './format.js';

/** @param {Refusal} refusal */
function row({ time, client, listener, method, reason, message }) {
  return h('li', {},
    h('div', { class: 'line' },
      h('h3', { class: 'cut' }, method ?? 'No method'),
      h('span', { class: 'badge warn' }, reason.replaceAll('_', ' '))),
    h('p', {}, message),
    h('p', { class: 'muted' }, facts(new Date(time).toLocaleTimeString(), listener, client !== null && `client ${client}`)));
}

/** @returns {View<Status>} */
export function refusals() {
  const list = h('ul', { class: 'rows' });
  const scroller = h('div', { class: 'scroll', tabindex: '0', role: 'group', 'aria-label': 'Recent refusals' }, list);
  let shown = '';
  return {
    element: card('Refusals', scroller, h('p', { class: 'none' }, 'Nothing has been refused.')),
    update({ refusals }) {
      const latest = JSON.stringify(refusals);
      if (latest === shown) return;
      shown = latest;
      scroller.hidden = refusals.length === 0;
      list.replaceChildren(...refusals.map(row).reverse());
    },
  };
}
