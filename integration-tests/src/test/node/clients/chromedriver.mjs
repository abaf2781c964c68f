import assert from 'node:assert/strict';
import { start } from './program.mjs';

/** Gives a function that sends one WebDriver command in a new session. */
async function attach(t) {
  const { lines } = start(t, 'chromedriver', ['--port=0']);
  const port = await new Promise((resolve) =>
    lines.on('line', (line) => /successfully on port/.test(line) && resolve(line.match(/\d+/)[0])),
  );
  async function send(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${value.message}`);
    return value;
  }
  const alwaysMatch = { 'goog:chromeOptions': { debuggerAddress: new URL(t.http).host } };
  const { sessionId } = await send('POST', '/session', { capabilities: { alwaysMatch } });
  t.defer(() => send('DELETE', `/session/${sessionId}`));
  return (method, path, body) => send(method, `/session/${sessionId}${path}`, body);
}

export default {
  async 'the visible page is the only window, and the hidden one cannot be chosen'(t) {
    const driver = await attach(t);
    assert.equal((await driver('GET', '/window/handles')).length, 1);
    assert.equal(await driver('GET', '/url'), 'about:blank');
    await assert.rejects(driver('POST', '/window', { handle: t.hiddenId }), /no such window/);
  },

  async 'a new tab is navigated, clicked, read inside a cross-site frame, and closed'(t) {
    const driver = await attach(t);
    const { handle } = await driver('POST', '/window/new', { type: 'tab' });
    await driver('POST', '/window', { handle });
    await driver('POST', '/url', { url: `${t.open}/framed` });
    const [button] = Object.values(await driver('POST', '/element', { using: 'css selector', value: 'button' }));
    await driver('POST', `/element/${button}/click`, {});
    assert.equal(await driver('GET', `/element/${button}/text`), 'clicked');
    await driver('POST', '/frame', { id: 0 });
    assert.equal(await driver('POST', '/execute/sync', { script: 'return document.title', args: [] }), '/inner');
    assert.equal((await driver('DELETE', '/window')).length, 1);
  },
};
