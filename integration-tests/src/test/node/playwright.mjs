import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { chromium } from 'playwright-core';

async function connect({ http, token, defer }) {
  const browser = await chromium.connectOverCDP(http, { headers: { Authorization: `Bearer ${token}` } });
  defer(() => browser.close());
  return browser;
}

async function visit({ open, defer }, context, path) {
  const page = await context.newPage();
  defer(() => page.close());
  await page.goto(open + path);
  return page;
}

export default {
  async 'the default context has only the visible pages, and no hidden cookie or worker'(t) {
    const [context] = (await connect(t)).contexts();
    assert.deepEqual(context.pages().map((page) => page.url()), ['about:blank']);
    assert.deepEqual([await context.cookies(), context.serviceWorkers()], [[], []]);
  },

  async 'the token may be part of the URL'(t) {
    for (const endpoint of [`${t.http}/${t.token}`, t.ws]) {
      const browser = await chromium.connectOverCDP(endpoint);
      t.defer(() => browser.close());
      assert.equal(await browser.contexts()[0].pages()[0].evaluate(() => 6 * 7), 42);
    }
  },

  async 'contexts keep their cookies apart'(t) {
    const browser = await connect(t);
    const contexts = [await browser.newContext(), await browser.newContext()];
    for (const [index, context] of contexts.entries()) {
      const page = await visit(t, context, `/${index}`);
      await page.evaluate(() => { document.cookie = `page=${document.title}; path=/`; });
    }
    const cookies = async (context) => (await context.cookies()).map((cookie) => cookie.value);
    assert.deepEqual(await Promise.all(contexts.map(cookies)), [['/0'], ['/1']]);
  },

  async 'a route answers for a cross-site frame, which can then be clicked'(t) {
    const context = await (await connect(t)).newContext();
    const body = '<button onclick="this.textContent = `routed`">click</button>';
    await context.route(`${t.frame}/inner`, (route) => route.fulfill({ contentType: 'text/html', body }));
    const button = (await visit(t, context, '/framed')).frameLocator('iframe').getByRole('button');
    // Input reaches a new frame only once the compositor knows where it is.
    while ((await button.textContent()) === 'click') await button.click();
    assert.equal(await button.textContent(), 'routed');
  },

  async 'a download in a context of its own arrives'(t) {
    const page = await visit(t, await (await connect(t)).newContext(), '/downloading');
    const click = () => Object.assign(document.createElement('a'), { href: '/report.txt', download: '' }).click();
    const [download] = await Promise.all([page.waitForEvent('download'), page.evaluate(click)]);
    assert.equal(await readFile(await download.path(), 'utf8'), 'the report');
  },

  async 'raw sessions on a page and on the browser work, and list no hidden target'(t) {
    const browser = await connect(t);
    const [context] = browser.contexts();
    const session = await context.newCDPSession(await visit(t, context, '/raw'));
    assert.equal((await session.send('Runtime.evaluate', { expression: 'document.title' })).result.value, '/raw');
    for (const each of [session, await browser.newBrowserCDPSession()]) {
      const { targetInfos } = await each.send('Target.getTargets');
      assert.deepEqual(targetInfos.map((info) => info.url).sort(), ['about:blank', `${t.open}/raw`]);
    }
  },

  async 'a viewport sets the size of the page and of its screenshot, in either kind of context'(t) {
    const browser = await connect(t);
    for (const context of [browser.contexts()[0], await browser.newContext()]) {
      const page = await visit(t, context, '/sized');
      await page.setViewportSize({ width: 640, height: 360 });
      assert.deepEqual(await page.evaluate(() => [innerWidth, innerHeight]), [640, 360]);
      const png = await page.screenshot();
      assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [640, 360]);
    }
  },
};
