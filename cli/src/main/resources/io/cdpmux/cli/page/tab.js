// One tab: what it is, who owns and sees it, and what the operator can do to it.
/** @import {Api, Status, Target} from './api.js' */
/** @import {View} from './dom.js' */
import { button, h, keyed, write } from './dom.js';
import { explanation } from './explanation.js';
import { facts, shortId } from './format.js';
import { sight } from './sight.js';
import { thumbnail } from './thumbnail.js';

/** @typedef {{target: Target, status: Status}} Tab */

/** @param {Target} target */
const ownerOf = ({ owner, listener }) => ({
  public: 'public',
  listener: `owned by ${listener}`,
  client: `owned by a client of ${listener}`,
  nobody: 'owned by nobody',
  pending: 'owner pending',
})[owner];

/**
 * A button that shows and hides a panel.
 * @param {string} label
 * @param {{element: HTMLElement, load: () => void}} panel
 */
function disclosure(label, { element, load }) {
  const toggle = button(label, () => {
    element.hidden = !element.hidden;
    toggle.ariaExpanded = String(!element.hidden);
    if (!element.hidden) load();
  });
  element.hidden = true;
  toggle.ariaExpanded = 'false';
  return toggle;
}

/**
 * @param {Api} api
 * @param {string} id
 * @param {(title: string, url: string) => Promise<boolean>} confirmHiding
 * @returns {View<Tab>}
 */
export function tab(api, id, confirmHiding) {
  const title = h('h3', { class: 'cut', id: `title-${id}` });
  const url = h('p', { class: 'cut url' });
  const owner = h('span');
  const place = h('span', { class: 'muted place' });
  const failure = h('p', { class: 'failure', role: 'alert' });

  /**
   * The outcome is not drawn here: it comes with the next event, as it does when a command made the change.
   * @param {'share' | 'unshare' | 'hide'} action
   * @param {Record<string, string>} [query]
   */
  function steer(action, query) {
    write(failure, '');
    api.steer(id, action, query).catch((error) => write(failure, `Could not ${action} this tab: ${error.message}`));
  }

  const preview = thumbnail(api, id);
  const why = explanation(api, id);
  const hide = button('Hide', async () => (await confirmHiding(title.textContent, url.textContent)) && steer('hide'));
  hide.className = 'danger';
  /** @type {View<import('./sight.js').Sight[]>} */
  const sights = keyed(h('ul', { class: 'sights', 'aria-label': 'Listeners' }), ({ listener }) => listener,
    ({ listener }) => sight(listener, (action) => steer(action, { listener })));

  return {
    element: h('li', { class: 'tab', tabindex: '-1', 'aria-labelledby': title.id },
      h('div', { class: 'line' }, title, owner),
      h('div', { class: 'line' }, url, place),
      h('div', { class: 'controls' }, sights.element,
        h('div', { class: 'actions' }, disclosure('Preview', preview), disclosure('Explain', why), hide)),
      failure,
      h('div', { class: 'panels' }, preview.element, why.element)),
    update({ target, status }) {
      write(title, target.title || 'Untitled');
      write(url, target.url || 'about:blank');
      write(owner, facts(ownerOf(target), target.hidden && 'hidden'));
      owner.className = `badge ${target.hidden ? 'bad' : target.listener ? 'accent' : ''}`;
      write(place, facts(status.upstreams.length > 1 && target.upstream, shortId(id)));
      hide.hidden = target.hidden;
      sights.update(status.listeners.map(({ name }) => ({ listener: name, target })));
      if (!why.element.hidden) why.load();
    },
  };
}
