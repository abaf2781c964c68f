import assert from 'node:assert/strict';
import CDP from 'chrome-remote-interface';

function endpoint({ http, token }) {
  const { hostname: host, port } = new URL(http);
  // It is also applied to the websocket URLs of a listing, which have the token already.
  const alterPath = (path) => (path.includes(token) ? path : `/${token}${path}`);
  return { host, port, alterPath };
}

async function connect(t, target) {
  const client = await CDP({ ...endpoint(t), target });
  t.defer(() => client.close());
  return client;
}

const urls = async (t) => (await CDP.List(endpoint(t))).map((target) => target.url);

export default {
  async 'the list and the default target are the visible page'(t) {
    assert.deepEqual(await urls(t), ['about:blank']);
    const { Runtime } = await connect(t);
    assert.equal((await Runtime.evaluate({ expression: 'location.href' })).result.value, 'about:blank');
  },

  async 'a tab is opened, driven on its own websocket, activated and closed'(t) {
    const target = await CDP.New(endpoint(t));
    const { Network, Page, Runtime } = await connect(t, target);
    await Promise.all([Network.enable(), Page.enable()]);
    const url = `${t.open}/driven`;
    const [{ response }] = await Promise.all([Network.responseReceived(), Page.loadEventFired(), Page.navigate({ url })]);
    assert.deepEqual([response.url, response.status], [url, 200]);
    assert.equal((await Runtime.evaluate({ expression: 'document.title' })).result.value, '/driven');
    await CDP.Activate({ ...endpoint(t), id: target.id });
    await CDP.Close({ ...endpoint(t), id: target.id });
    while ((await urls(t)).includes(url));
  },

  async 'the hidden tab cannot be reached by its id'(t) {
    await assert.rejects(CDP.Activate({ ...endpoint(t), id: t.hiddenId }), /No such target id/);
    await assert.rejects(CDP.Close({ ...endpoint(t), id: t.hiddenId }), /No such target id/);
    await assert.rejects(connect(t, `/devtools/page/${t.hiddenId}`), /Unexpected server response: 500/);
  },
};
