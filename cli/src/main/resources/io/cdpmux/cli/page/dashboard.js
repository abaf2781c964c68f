// Lays out the regions, and hands each event to those that it concerns.
/** @import {Api, Status, Target} from './api.js' */
import { clients } from './clients.js';
import { h, keepingFocus, write } from './dom.js';
import { duration, facts } from './format.js';
import { listeners } from './listeners.js';
import { refusals } from './refusals.js';
import { tabs } from './tabs.js';
import { traffic } from './traffic.js';
import { upstreams } from './upstreams.js';

/** @param {Api} api */
export function dashboard(api) {
  const daemon = h('span');
  const regions = { traffic: traffic(), clients: clients(), upstreams: upstreams(), listeners: listeners(), refusals: refusals() };
  const tabList = tabs(api);
  /** @type {Status | undefined} */
  let status;
  /** @type {Target[] | undefined} */
  let targets;
  const showTabs = () => status && targets && tabList.update({ status, targets });
  return {
    element: h('div', { class: 'dashboard' },
      h('p', { class: 'daemon' }, daemon, h('span', { class: 'badge good' }, 'live')),
      regions.traffic.element,
      h('div', { class: 'column' }, tabList.element, regions.clients.element),
      h('div', { class: 'column' }, regions.upstreams.element, regions.listeners.element, regions.refusals.element)),

    /** @param {Status} latest */
    status(latest) {
      status = latest;
      write(daemon, facts(latest.instance, latest.version, `pid ${latest.pid}`, `up ${duration(latest.ageMillis)}`));
      keepingFocus(() => {
        for (const region of Object.values(regions)) region.update(latest);
        showTabs();
      });
    },

    /** @param {Target[]} latest */
    targets(latest) {
      targets = latest;
      keepingFocus(showTabs);
    },
  };
}
