// The connected clients, with the signs of one that is stuck.
/** @import {Client, Pause, Status} from './api.js' */
/** @import {View} from './dom.js' */
import { card, h, keyed, write } from './dom.js';
import { bytes, duration, facts, shortId } from './format.js';

/** @typedef {Client & {paused: Pause[]}} Row */

/** @type {Record<string, (client: Row) => string | number | null>} */
const COLUMNS = {
  Client: ({ id }) => id,
  Listener: ({ listener }) => listener,
  Peer: ({ pid, peer }) => (pid ? `pid ${pid}` : peer),
  Age: ({ ageMillis }) => duration(ageMillis),
  Tabs: ({ tabs }) => tabs,
  'In flight': ({ calls }) => calls,
  'Oldest call': ({ oldestCall }) => oldestCall && facts(oldestCall.method, duration(oldestCall.ageMillis)),
  Queued: ({ queuedBytes }) => bytes(queuedBytes),
  'Keeps paused': ({ paused }) => paused.map((pause) => `${shortId(pause.target)} for ${duration(pause.ageMillis)}`).join(', '),
};

/** @returns {View<Row>} */
function row() {
  const cells = Object.values(COLUMNS).map((read) => ({ read, cell: h('td') }));
  return {
    element: h('tr', {}, ...cells.map(({ cell }) => cell)),
    update: (client) => cells.forEach(({ read, cell }) => write(cell, read(client))),
  };
}

/** @returns {View<Status>} */
export function clients() {
  const body = keyed(h('tbody'), (client) => client.id, row);
  const head = h('thead', {}, h('tr', {}, ...Object.keys(COLUMNS).map((name) => h('th', { scope: 'col' }, name))));
  const table = h('div', { class: 'scroll', tabindex: '0', role: 'group', 'aria-label': 'Table of clients' },
    h('table', {}, head, body.element));
  return {
    element: card('Clients', table, h('p', { class: 'none' }, 'No client is connected.')),
    update({ clients, paused }) {
      table.hidden = clients.length === 0;
      body.update(clients.map((client) => ({ ...client, paused: paused.filter((pause) => pause.client === client.id) })));
    },
  };
}
