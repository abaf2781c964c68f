// Asks before a tab is hidden, since that cannot be undone.
import { button, h, write } from './dom.js';

export function confirmation() {
  const title = h('h3', { class: 'cut' });
  const url = h('p', { class: 'cut url' });
  // Cancel comes first, so it has the focus and a second Enter does no harm.
  const cancel = button('Cancel', () => element.close());
  const confirm = button('Hide tab', () => element.close('hide'));
  confirm.className = 'danger solid';
  const element = h('dialog', { 'aria-labelledby': 'question', 'aria-describedby': 'consequence' },
    h('h2', { id: 'question' }, 'Hide this tab from every client?'),
    h('div', { class: 'subject' }, title, url),
    h('p', { id: 'consequence' }, 'It stays open in the browser, and hidden until it is closed. This cannot be undone.'),
    h('div', { class: 'actions' }, cancel, confirm));
  return {
    element,

    /**
     * @param {string} tabTitle
     * @param {string} tabUrl
     * @returns {Promise<boolean>}
     */
    ask(tabTitle, tabUrl) {
      write(title, tabTitle);
      write(url, tabUrl);
      element.returnValue = '';
      element.showModal();
      return new Promise((resolve) => element.addEventListener('close', () => resolve(element.returnValue === 'hide'), { once: true }));
    },
  };
}
