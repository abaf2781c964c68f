// Connects to the daemon, and shows either its dashboard or why there is none.
import { Api, WrongToken } from './api.js';
import { dashboard } from './dashboard.js';
import { h } from './dom.js';
import { events } from './events.js';
import { takeToken } from './token.js';

const RETRY_MS = 2000;
const main = /** @type {HTMLElement} */ (document.querySelector('main'));

/**
 * Replaces all data, since a later daemon would not hide this tab from its clients.
 * @param {string} heading
 * @param {string} cause
 */
function notice(heading, cause) {
  if (main.querySelector('.notice h2')?.textContent === heading) return;
  const remedy = h('p', {}, 'Run ', h('code', {}, 'cdpmux ui'), ' and open the whole address that it prints.');
  main.replaceChildren(h('div', { class: 'card notice', role: 'alert' }, h('h2', {}, heading), h('p', {}, cause), remedy));
}

/**
 * @param {Api} api
 * @param {AbortSignal} signal
 */
async function show(api, signal) {
  const view = dashboard(api);
  for await (const { name, data } of events(api, signal)) {
    if (name === 'status') view.status(data);
    if (name === 'targets') view.targets(data);
    if (!view.element.isConnected) main.replaceChildren(view.element);
  }
}

/** @param {AbortSignal} signal */
async function follow(signal) {
  const token = takeToken();
  if (!token) return notice('The token is missing', 'This page shows nothing without the token after the # in its address.');
  while (!signal.aborted) {
    const failure = await show(new Api(token), signal).catch((error) => error);
    if (signal.aborted) return;
    if (failure instanceof WrongToken) return notice('The token is wrong', 'A token lasts only until its daemon stops.');
    notice('The daemon does not answer', 'This page keeps trying, but a restarted daemon has a new address.');
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

let following = new AbortController();
follow(following.signal);

// An address that differs only in its token does not load the page again.
addEventListener('hashchange', () => {
  following.abort();
  following = new AbortController();
  follow(following.signal);
});
