// Why each listener does or does not see a tab, in the daemon's words.
/** @import {Api, Verdict} from './api.js' */
import { h, keyed, write } from './dom.js';

/** @returns {import('./dom.js').View<Verdict>} */
function row() {
  const outcome = h('dt');
  const cause = h('dd');
  return {
    element: h('div', {}, outcome, cause),
    update({ listener, visible, reason }) {
      write(outcome, `${listener} ${visible ? 'sees' : 'does not see'} it`);
      write(cause, reason);
    },
  };
}

/**
 * @param {Api} api
 * @param {string} id
 */
export function explanation(api, id) {
  const verdicts = keyed(h('dl'), (verdict) => verdict.listener, row);
  const failure = h('p', { class: 'failure' });
  let loading = false;
  return {
    element: h('div', { class: 'explanation' }, verdicts.element, failure),
    load() {
      if (loading) return;
      loading = true;
      api.verdicts(id)
        .then((latest) => {
          verdicts.update(latest);
          write(failure, '');
        })
        .catch((error) => {
          verdicts.update([]);
          write(failure, `No explanation: ${error.message}`);
        })
        .finally(() => (loading = false));
    },
  };
}
