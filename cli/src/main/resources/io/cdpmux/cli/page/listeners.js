// The listeners, each with the line that connects a client to it.
/** @import {Listener, Status} from './api.js' */
/** @import {View} from './dom.js' */
import { button, card, h, keyed, write } from './dom.js';
import { count, facts } from './format.js';

/**
 * @param {Listener} first
 * @returns {View<Listener>}
 */
function row({ name }) {
  const scope = h('span', { class: 'badge' });
  const figures = h('p', { class: 'muted' });
  const line = h('code');
  const token = h('p', { class: 'muted' });
  let command = '';
  const copy = button('Copy', () =>
    navigator.clipboard.writeText(command).then(() => write(copy, 'Copied'), () => write(copy, 'Not copied')));
  copy.addEventListener('blur', () => write(copy, 'Copy'));
  copy.ariaDescription = `The connect line of ${name}`;
  return {
    element: h('li', {}, h('div', { class: 'line' }, h('h3', { class: 'cut' }, name), scope), figures,
      h('div', { class: 'connect' }, line, copy), token),
    update(listener) {
      command = listener.connect ?? listener.address;
      write(line, command);
      write(token, listener.tokenFile && `The token is in ${listener.tokenFile}`);
      write(scope, `scope ${listener.scope}`);
      write(figures, facts(count(listener.clients, 'client'), count(listener.tabs, 'tab'),
        listener.forcedResumes && count(listener.forcedResumes, 'forced resume')));
    },
  };
}

/** @returns {View<Status>} */
export function listeners() {
  const list = keyed(h('ul', { class: 'rows' }), (listener) => listener.name, row);
  return { element: card('Listeners', list.element), update: (status) => list.update(status.listeners) };
}
