// What dev-browser does beyond ordinary Puppeteer: it keeps named pages as target ids, and lists on the browser target.
import assert from 'node:assert/strict';
import { connect, visit } from './connect.mjs';

async function listPages(browser) {
  const session = await browser.target().createCDPSession();
  const { targetInfos } = await session.send('Target.getTargets');
  await session.detach();
  return targetInfos.filter((info) => info.type === 'page');
}

export default {
  async 'a listing on the browser target has current titles and no hidden tab'(t) {
    const browser = await connect(t);
    const page = await visit(t, browser, '/listed');
    await page.evaluate(() => { document.title = 'renamed'; });
    // The renderer tells the browser its title a moment after the script returns.
    let pages;
    do pages = await listPages(browser);
    while (!pages.some((info) => info.title === 'renamed'));
    assert.deepEqual(pages.map((info) => info.url).filter((url) => url !== 'about:blank'), [`${t.open}/listed`]);
  },

  async 'a page is found by its id after a reconnect, with its state'(t) {
    const before = await connect(t);
    const page = await visit(t, before, '/named');
    await page.evaluate(() => { window.note = 'kept'; });
    const { targetId } = (await listPages(before)).find((info) => info.url === page.url());
    assert.match(targetId, /^[0-9A-F]{32}$/);
    await before.disconnect();

    const after = await connect(t);
    const found = await after.targets().find((target) => target._targetId === targetId).page();
    t.defer(() => found.close());
    assert.equal(await found.evaluate(() => window.note), 'kept');
  },
};
