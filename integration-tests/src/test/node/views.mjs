// The real Electron module, between a stand-in application and the daemon.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { setTimeout as tick } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import electron from '../../../../deploy/electron/index.js';
import { connect, next } from './connect.mjs';
import { application } from './electron.mjs';

async function until(condition) {
  while (!(await condition())) await tick(20);
}

async function host(t, options) {
  const mux = electron.connect(`unix:${t.views}`, options);
  const warnings = [];
  mux.on('warning', (error) => warnings.push(error.message));
  t.defer(() => {
    mux.close();
    assert.deepEqual(warnings, []);
  });
  await once(mux, 'connect');
  return mux;
}

/** An application with a trusted page, and one view at `url` that it exposes. */
async function stage(t, url, { obliging = true, listener } = {}) {
  const app = await application(t);
  const trusted = await app.open(`${t.open}/framed-trusted`);
  const view = await app.open(url);
  const mux = await host(t, obliging ? { create: app.open, close: app.close } : {});
  mux.expose(view, { listener });
  return { app, trusted, view, mux };
}

async function playwright(t) {
  const browser = await chromium.connectOverCDP(t.ws);
  t.defer(() => browser.close());
  return browser.contexts()[0];
}

const pageAt = async (browser, url) =>
  (await browser.waitForTarget((target) => target.type() === 'page' && target.url() === url)).page();
const listed = async (session) =>
  (await session.send('Target.getTargets', { filter: [{}] })).targetInfos.filter((info) => info.type !== 'browser');
const isPng = (bytes) => Buffer.from(bytes).subarray(1, 4).toString() === 'PNG';

/** The steps that both libraries spell alike. */
async function work(t, owner, name) {
  const page = await owner.newPage();
  await page.goto(`${t.open}/framed-${name}`);
  await page.click('button');
  assert.equal(await page.$eval('button', (button) => button.textContent), 'clicked');
  const inner = () => page.frames().find((frame) => frame.url() === `${t.frame}/inner`);
  await until(inner);
  assert.equal(await inner().evaluate(() => location.href), `${t.frame}/inner`);
  assert.ok(isPng(await page.screenshot()));
  await page.close();
}

/** Takes a view away, and expects its page to close on a client that stays usable. */
async function withdrawn(t, takeAway) {
  const scene = await stage(t, `${t.open}/framed-going`);
  const browser = await connect(t);
  const page = await pageAt(browser, `${t.open}/framed-going`);
  page.on('error', () => {});
  const call = assert.rejects(page.evaluate(() => new Promise(() => {})));
  await page.evaluate(() => 0);
  await Promise.all([next(page, 'close'), takeAway(scene), call]);
  assert.deepEqual(await listed(await browser.target().createCDPSession()), []);
  return { ...scene, browser };
}

/** Asks the admin API about a view. The answer is its row, or undefined while the daemon does not have it. */
async function operate(t, view, method = 'GET', action = '') {
  const path = `/targets/${view.info.targetId}${action}`;
  const [response] = await once(request({ socketPath: t.admin, method, path }).end(), 'response');
  return (await json(response)).target;
}

async function judged(t, view) {
  let row;
  await until(async () => (row = await operate(t, view)) && row.owner !== 'pending');
  return row;
}

export default {
  async 'Puppeteer on the socket and Playwright on the websocket work at once'(t) {
    const { app } = await stage(t, `${t.open}/shown`);
    const browser = await connect(t);
    const shown = await pageAt(browser, `${t.open}/shown`);
    const context = await playwright(t);
    assert.deepEqual(context.pages().map((page) => page.url()), [`${t.open}/shown`]);
    await Promise.all([work(t, browser, 'puppeteer'), work(t, context, 'playwright')]);
    await until(() => app.count() === 2);

    await shown.goto(`${t.open}/moved`);
    await context.pages()[0].waitForURL(`${t.open}/moved`);
    await context.pages()[0].click('button');
    assert.equal(await shown.$eval('button', (button) => button.textContent), 'clicked');
  },

  async 'the trusted page and its frame answer like missing targets, from every session'(t) {
    const { app, trusted, view } = await stage(t, `${t.open}/shown`);
    const others = async () => (await listed({ send: app.send })).filter((info) => info.url !== `${t.open}/shown`);
    await until(async () => (await others()).some((info) => info.type === 'iframe'));
    const browser = await connect(t);
    const page = await pageAt(browser, `${t.open}/shown`);
    assert.equal(page.target()._targetId, view.info.targetId);
    for (const session of [await browser.target().createCDPSession(), await page.createCDPSession()]) {
      assert.deepEqual((await listed(session)).map((info) => info.type).sort(), ['page', 'tab']);
      for (const method of ['attachToTarget', 'getTargetInfo', 'closeTarget', 'activateTarget']) {
        const outcome = (targetId) => session.send(`Target.${method}`, { targetId, flatten: true }).then(assert.fail, String);
        const missing = await outcome('F'.repeat(32));
        for (const { targetId } of await others()) assert.equal(await outcome(targetId), missing);
      }
      for (const method of ['Tracing.start', 'Storage.getCookies', 'Browser.crash', 'SystemInfo.getProcessInfo']) {
        await assert.rejects(session.send(method));
      }
    }
    assert.equal(trusted.isDestroyed(), false);
  },

  async 'a worker can be reached'(t) {
    await stage(t, `${t.open}/working`);
    const page = await pageAt(await connect(t), `${t.open}/working`);
    const start = () => void new Worker(URL.createObjectURL(new Blob(['self.kind = "dedicated"'])));
    const [worker] = await Promise.all([next(page, 'workercreated'), page.evaluate(start)]);
    await until(async () => (await worker.evaluate(() => self.kind)) === 'dedicated');
  },

  async 'a view shows whatever its scheme, but a client cannot go to that scheme'(t) {
    await stage(t, 'chrome://version/');
    const page = await pageAt(await connect(t), 'chrome://version/');
    assert.equal(await page.evaluate(() => location.protocol), 'chrome:');
    await assert.rejects(page.goto('chrome://gpu/'), /scheme/);
  },

  async 'URL rules hide a view while it is at a hidden URL'(t) {
    const leave = ({ app, view }) => app.inside(view, 'Page.navigate', { url: `${t.secret}/private` });
    const { app, view, browser } = await withdrawn(t, leave);
    await app.inside(view, 'Page.navigate', { url: `${t.open}/back` });
    assert.equal(await (await pageAt(browser, `${t.open}/back`)).evaluate(() => 6 * 7), 42);
  },

  async 'a view for one listener shows on no other, until it is exposed to all'(t) {
    const { view, mux } = await stage(t, `${t.open}/mine`, { listener: `unix:${t.socket}` });
    await pageAt(await connect(t), `${t.open}/mine`);
    const other = await connect({ ...t, socket: undefined });
    assert.deepEqual(await other.pages(), []);
    mux.expose(view);
    await pageAt(other, `${t.open}/mine`);
  },

  async 'what the host does not do fails with the cause'(t) {
    await stage(t, `${t.open}/fixed`, { obliging: false });
    const browser = await connect(t);
    const page = await pageAt(browser, `${t.open}/fixed`);
    await assert.rejects(browser.newPage(), /does not create views/);
    await assert.rejects(page.close(), /does not close views/);
    await assert.rejects(browser.createBrowserContext(), /a host's views/);
    await assert.rejects((await page.createCDPSession()).send('Nothing.here'), /wasn't found/);
  },

  async 'an error in a callback reaches the client'(t) {
    const mux = await host(t, { create: () => Promise.reject(new Error('too many windows')) });
    mux.expose(await (await application(t)).open(`${t.open}/only`));
    const browser = await connect(t);
    await pageAt(browser, `${t.open}/only`);
    await assert.rejects(browser.newPage(), /The host refused: too many windows/);
  },

  async 'a withdrawn view closes for clients and frees its debugger'(t) {
    const { view } = await withdrawn(t, ({ mux, view }) => mux.withdraw(view));
    assert.equal(view.debugger.isAttached(), false);
  },

  async 'a destroyed view closes for clients'(t) {
    await withdrawn(t, ({ app, view }) => app.close(view));
  },

  async 'a debugger that detaches withdraws its view, until that is exposed again'(t) {
    const { mux, view, browser } = await withdrawn(t, ({ mux, view }) =>
      Promise.all([once(mux, 'withdraw'), view.debugger.detach()]));
    mux.expose(view);
    assert.equal(await (await pageAt(browser, `${t.open}/framed-going`)).title(), '/framed-going');
  },

  async 'a crashed view is withdrawn, and returns when it is loaded again'(t) {
    const { app, view, browser } = await withdrawn(t, ({ app, view }) => void app.inside(view, 'Page.crash').catch(() => {}));
    await app.inside(view, 'Page.navigate', { url: `${t.open}/again` });
    assert.equal(await (await pageAt(browser, `${t.open}/again`)).evaluate(() => 6 * 7), 42);
  },

  async 'clients outlast a restart of the host'(t) {
    const { view, browser } = await withdrawn(t, ({ mux }) => mux.close());
    (await host(t)).expose(view);
    assert.equal(await (await pageAt(browser, `${t.open}/framed-going`)).title(), '/framed-going');
  },

  async 'a view that a client made stays its own, and is not made again, when the host reconnects'(t) {
    const app = await application(t);
    const made = [];
    const create = (url) => (made.push(app.open(url)), made.at(-1));
    const mux = await host(t, { create });
    const session = await (await connect(t)).target().createCDPSession();
    await session.send('Target.createTarget', { url: `${t.open}/once` });
    const view = await made[0];
    await until(async () => (await operate(t, view)).url === `${t.open}/once`);
    mux.close();
    await until(async () => !(await operate(t, view)));
    (await host(t, { create })).expose(view);
    assert.deepEqual((await judged(t, view)).seenBy, [`unix:${t.socket}`]);
    assert.equal(made.length, 1);
  },

  async 'a hidden view stays hidden through a crash, a withdrawal and a new connection'(t) {
    const { app, view, mux } = await stage(t, `${t.open}/hidden`);
    await judged(t, view);
    await operate(t, view, 'POST', '/hide');
    app.inside(view, 'Page.crash').catch(() => {});
    await until(async () => !(await operate(t, view)));
    await app.inside(view, 'Page.navigate', { url: `${t.open}/again` });
    assert.deepEqual((await judged(t, view)).seenBy, []);

    mux.close();
    await until(async () => !(await operate(t, view)));
    (await host(t)).expose(view);
    assert.deepEqual((await judged(t, view)).seenBy, []);
  },

  async 'a command and a reply of 6 MiB pass'(t) {
    await stage(t, `${t.open}/large`);
    const page = await pageAt(await connect(t), `${t.open}/large`);
    const text = `${'a'.repeat(1022)}é`.repeat(6 << 10);
    assert.ok((await page.evaluate((given) => given, text)) === text);
    assert.equal(Object.keys(await page.evaluate(() => ({ ['k'.repeat(60_000)]: 1 })))[0].length, 60_000);
  },

  // A daemon reads without pause, so this one is a fake.
  async 'the module drops a daemon that does not read, and adds its views again'(t) {
    const view = await (await application(t)).open(`${t.open}/flood`);
    const server = createServer().listen(`${t.views}.deaf`);
    const mux = electron.connect(`unix:${t.views}.deaf`, { maxQueuedBytes: 1 << 20 });
    t.defer(() => (mux.close(), server.close()));
    mux.expose(view);
    async function greet() {
      const [socket] = await once(server, 'connection');
      t.defer(() => socket.on('error', () => {}).destroy());
      socket.write('{"type":"hello","version":1}\n');
      for await (const line of createInterface({ input: socket })) {
        if (JSON.parse(line).type === 'add') return (socket.pause(), JSON.parse(line).view);
      }
    }
    assert.equal(await greet(), view.info.targetId);
    const [warning, again] = [once(mux, 'warning'), greet()];
    for (let i = 0; i < 64; i++) view.debugger.emit('message', {}, 'Log.entryAdded', { text: 'x'.repeat(1 << 17) }, '');
    assert.match((await warning)[0].message, /1048576 bytes unread/);
    assert.equal(await again, view.info.targetId);
  },
};
