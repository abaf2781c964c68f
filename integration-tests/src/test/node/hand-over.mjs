// An operator lends a tab to a Puppeteer that is already connected, and takes it back.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { connect, next } from './connect.mjs';

export default {
  async 'a shared tab appears, and leaves on unshare'(settings) {
    const { launcher, runtime, target, url } = settings;
    const env = { ...process.env, XDG_RUNTIME_DIR: runtime };
    const cdpmux = (...words) => promisify(execFile)(launcher, words, { env });
    const browser = await connect(settings);
    const urls = async () => (await browser.pages()).map((page) => page.url());
    assert.ok(!(await urls()).includes(url));

    await cdpmux('share', target, 'agent');
    const page = await (await browser.waitForTarget((each) => each.url() === url)).page();
    assert.equal(await page.evaluate(() => sessionStorage.login), 'ada');

    await Promise.all([next(page, 'close'), cdpmux('unshare', target, 'agent')]);
    assert.ok(!(await urls()).includes(url));
    assert.ok(browser.connected);
  },
};
