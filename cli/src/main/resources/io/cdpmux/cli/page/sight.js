// Whether one listener sees one tab, with the button that changes it.
import { button, h, plain, write } from './dom.js';

/** @typedef {{listener: string, target: import('./api.js').Target}} Sight */

/**
 * @param {string} listener
 * @param {(action: 'share' | 'unshare') => void} steer
 * @returns {import('./dom.js').View<Sight>}
 */
export function sight(listener, steer) {
  let shared = false;
  const mark = h('span', { class: 'mark', role: 'img' });
  const toggle = button('', () => steer(shared ? 'unshare' : 'share'));
  const element = h('li', {}, h('span', { class: 'who' }, mark, h('span', { class: 'cut' }, listener)), toggle);
  return {
    element,
    update({ target }) {
      const sees = target.seenBy.includes(listener);
      shared = target.sharedWith.includes(listener);
      element.classList.toggle('sees', sees);
      write(mark, sees ? '✓' : '✕');
      mark.title = mark.ariaLabel = sees ? 'Seen by' : 'Not seen by';
      write(toggle, shared ? 'Unshare' : 'Share');
      toggle.ariaLabel = plain(shared ? `Unshare from ${listener}` : `Share with ${listener}`);
      toggle.hidden = target.hidden || (sees && !shared);
    },
  };
}
