import assert from 'node:assert/strict';
import { connect, next, visit } from './connect.mjs';

// From version 25, worker.evaluate() waits for a load event that a running worker has sent already, on Chrome's own port too.
async function kindOfWorker(browser, url) {
  const worker = await (await browser.waitForTarget((target) => target.url() === url)).worker();
  return (await worker.client.send('Runtime.evaluate', { expression: 'self.kind' })).result.value;
}

export default {
  async 'only the visible pages are there on connect'(t) {
    const browser = await connect(t);
    assert.deepEqual((await browser.pages()).map((page) => page.url()), ['about:blank']);
    // Version 26 lists each page's tab as well.
    const targets = browser.targets().filter((target) => target.type() !== 'tab' || target.url() !== 'about:blank');
    assert.deepEqual(targets.map((target) => target.type()).sort(), ['browser', 'page']);
  },

  async 'a cross-site frame is a target of its own, and can be read and clicked'(t) {
    const page = await visit(t, await connect(t), '/framed');
    const frame = await page.waitForFrame(`${t.frame}/inner`);
    assert.notEqual(frame.client, page.mainFrame().client);
    assert.equal(await frame.title(), '/inner');
    // Input reaches a new frame only once the compositor knows where it is.
    while ((await frame.$eval('button', (button) => button.textContent)) !== 'clicked') await frame.click('button');
  },

  async 'a later client finds the cross-site frame of an existing page'(t) {
    await visit(t, await connect(t), '/framed-earlier');
    const pages = await (await connect(t)).pages();
    const frame = await pages.find((page) => page.url() === `${t.open}/framed-earlier`).waitForFrame(`${t.frame}/inner`);
    assert.equal(await frame.title(), '/inner');
  },

  async 'a page survives navigation to another site and back'(t) {
    const page = await visit(t, await connect(t), '/here');
    await page.goto(`${t.frame}/there`);
    assert.equal(await page.title(), '/there');
    await page.goBack();
    assert.equal(await page.title(), '/here');
  },

  async 'popups open with and without an opener, and know who opened them'(t) {
    const page = await visit(t, await connect(t), '/opener');
    for (const features of ['', 'noopener']) {
      const opened = next(page, 'popup');
      await page.evaluate((features) => void window.open('/popup', '_blank', features), features);
      const popup = await opened;
      await popup.waitForFunction(() => document.title === '/popup');
      assert.equal(popup.target().opener(), page.target());
      assert.equal(await popup.evaluate(() => window.opener !== null), features === '');
      await popup.close();
    }
  },

  async 'a dedicated worker runs, can be scripted, and is reported when it ends'(t) {
    const page = await visit(t, await connect(t), '/dedicated');
    const created = next(page, 'workercreated');
    await page.evaluate(() => new Promise((done) => { (window.worker = new Worker('/dedicated.js')).onmessage = () => done(); }));
    assert.equal(await (await created).evaluate(() => self.kind), 'dedicated');
    await Promise.all([next(page, 'workerdestroyed'), page.evaluate(() => window.worker.terminate())]);
  },

  async 'a shared worker runs and can be scripted'(t) {
    const page = await visit(t, await connect(t), '/shared');
    await page.evaluate(() => new Promise((done) => { (window.worker = new SharedWorker('/shared.js')).port.onmessage = () => done(); }));
    assert.equal(await kindOfWorker(page.browser(), `${t.open}/shared.js`), 'shared');
  },

  async 'a service worker starts, can be scripted, and answers requests'(t) {
    const context = await (await connect(t)).createBrowserContext();
    t.defer(() => context.close());
    const page = await visit(t, context, '/service/');
    await page.evaluate(async () => {
      await navigator.serviceWorker.register('worker.js');
      await navigator.serviceWorker.ready;
    });
    assert.equal(await kindOfWorker(page.browser(), `${t.open}/service/worker.js`), 'service');
    await page.reload();
    assert.equal(await page.title(), 'from the worker');
  },

  async 'a screenshot is a PNG of the size and colour of the page'(t) {
    const page = await visit(t, await connect(t), '/picture');
    await page.setViewport({ width: 320, height: 200 });
    await page.addStyleTag({ content: 'html { background: rgb(10, 120, 230) }' });
    const png = await page.screenshot({ encoding: 'base64' });
    const seen = await page.evaluate(async (png) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
      const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
      canvas.drawImage(image, 0, 0);
      return [image.width, image.height, ...canvas.getImageData(300, 180, 1, 1).data];
    }, png);
    assert.deepEqual(seen, [320, 200, 10, 120, 230, 255]);
  },

  async 'a PDF is streamed whole'(t) {
    const page = await visit(t, await connect(t), '/printed');
    assert.match(Buffer.from(await page.pdf()).toString('latin1'), /^%PDF-.*%%EOF\s*$/s);
  },

  async 'dialogs are shown to the client and take its answer'(t) {
    const page = await visit(t, await connect(t), '/dialogs');
    page.on('dialog', (dialog) => (dialog.type() === 'prompt' ? dialog.accept(`${dialog.message()}!`) : dialog.dismiss()));
    assert.deepEqual(await page.evaluate(() => [prompt('echo'), confirm('sure?')]), ['echo!', false]);
  },

  async 'requests can be intercepted'(t) {
    const page = await visit(t, await connect(t), '/intercepting');
    await page.setRequestInterception(true);
    page.on('request', (request) => request.respond({ contentType: 'text/html', body: '<title>stand-in</title>' }));
    await page.reload();
    assert.equal(await page.title(), 'stand-in');
  },

  async 'contexts keep their cookies apart, and take their pages along when they close'(t) {
    const browser = await connect(t);
    const contexts = [await browser.createBrowserContext(), await browser.createBrowserContext()];
    const pages = [await visit(t, contexts[0], '/first'), await visit(t, contexts[1], '/second')];
    for (const page of pages) await page.evaluate(() => { document.cookie = `page=${document.title}; path=/`; });
    const cookies = async (context) => (await context.cookies()).map((cookie) => cookie.value);
    assert.deepEqual(await Promise.all([...contexts, browser].map(cookies)), [['/first'], ['/second'], []]);
    await Promise.all([...pages.map((page) => next(page, 'close')), ...contexts.map((context) => context.close())]);
  },

  async 'two clients work at once, share a page, and outlast each other'(t) {
    const [one, two] = await Promise.all([connect(t), connect(t)]);
    const [first, second] = await Promise.all([visit(t, one, '/one'), visit(t, two, '/two')]);
    const shared = await (await two.waitForTarget((target) => target.url() === first.url())).page();
    const logged = next(shared, 'console');
    await first.evaluate(() => console.log('from one'));
    assert.equal((await logged).text(), 'from one');
    await one.disconnect();
    assert.deepEqual([await shared.title(), await second.title()], ['/one', '/two']);
    await shared.close();
  },
};
