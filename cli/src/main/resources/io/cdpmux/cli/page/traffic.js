// Rates, from the totals of each two statuses in a row.
/** @import {Listener, Status} from './api.js' */
/** @import {View} from './dom.js' */
import { chart } from './chart.js';
import { h, write } from './dom.js';
import { bytes, number } from './format.js';

/** @typedef {{label: string, tone: string, total: (listener: Listener) => number, format: (value: number) => string}} Meter */

/** @type {Meter[]} */
const METERS = [
  { label: 'Messages from clients', tone: 'in', total: (listener) => listener.messagesIn, format: number },
  { label: 'Messages to clients', tone: 'out', total: (listener) => listener.messagesOut, format: number },
  { label: 'Bytes from clients', tone: 'in', total: (listener) => listener.bytesIn, format: bytes },
  { label: 'Bytes to clients', tone: 'out', total: (listener) => listener.bytesOut, format: bytes },
];

/**
 * @param {Meter} meter
 * @returns {View<Status>}
 */
function tile({ label, tone, total, format }) {
  const rate = h('strong', {}, '–');
  const sum = h('span', { class: 'muted' });
  const history = chart(format);
  /** @type {{value: number, ageMillis: number} | undefined} */
  let before;
  return {
    element: h('div', { class: `card meter ${tone}` }, h('h2', {}, label),
      h('p', { class: 'line' }, h('span', {}, rate, ' /s'), sum), history.element),
    update({ listeners, ageMillis }) {
      const value = listeners.reduce((all, listener) => all + total(listener), 0);
      write(sum, `${format(value)} in all`);
      // The daemon's clock is used, since events can arrive in bunches.
      if (before && ageMillis > before.ageMillis) {
        const perSecond = (Math.max(0, value - before.value) * 1000) / (ageMillis - before.ageMillis);
        write(rate, format(perSecond));
        history.update(perSecond);
      }
      before = { value, ageMillis };
    },
  };
}

/** @returns {View<Status>} */
export function traffic() {
  const tiles = METERS.map(tile);
  return {
    element: h('section', { id: 'traffic', 'aria-label': 'Traffic' }, ...tiles.map(({ element }) => element)),
    update: (status) => tiles.forEach(({ update }) => update(status)),
  };
}
