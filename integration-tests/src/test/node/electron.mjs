// A stand-in for Electron's WebContents and Debugger, as their documentation gives them, over a real Chromium's page endpoints.
import { EventEmitter, once } from 'node:events';
import WebSocket from 'ws';

class Debugger extends EventEmitter {
  #endpoint;
  #socket;
  #opened;
  #pending = new Map();
  #lastId = 0;

  constructor(endpoint) {
    super();
    this.#endpoint = endpoint;
  }

  attach() {
    if (this.#socket) throw new Error('Debugger is already attached to the target');
    const socket = (this.#socket = new WebSocket(this.#endpoint, { maxPayload: 0, perMessageDeflate: false }));
    this.#opened = once(socket, 'open').catch(() => {});
    // Electron takes each message in a task of its own, so a reply's callbacks run before the next event.
    const later = (step) => setImmediate(() => this.#socket === socket && step());
    socket.on('message', (data) => later(() => this.#dispatch(JSON.parse(data))));
    socket.on('close', () => later(() => this.detach()));
    socket.on('error', () => {});
  }

  #dispatch({ id, result, error, method, params, sessionId }) {
    if (method) return this.emit('message', {}, method, params, sessionId ?? '');
    const call = this.#pending.get(id);
    this.#pending.delete(id);
    return error ? call?.reject(new Error(error.message)) : call?.resolve(result);
  }

  isAttached() {
    return this.#socket !== undefined;
  }

  detach() {
    if (!this.#socket) return;
    this.#socket.terminate();
    this.#socket = undefined;
    for (const call of this.#pending.values()) call.reject(new Error('target closed while handling command'));
    this.#pending.clear();
    this.emit('detach', {}, 'target closed');
  }

  sendCommand(method, params, ...session) {
    return new Promise((resolve, reject) => {
      if (!this.#socket) throw new Error('No target available');
      if (session.length > 0 && !session[0]) throw new Error('Empty session id is not allowed');
      const [id, socket] = [++this.#lastId, this.#socket];
      this.#pending.set(id, { resolve, reject });
      this.#opened.then(() => socket.send(JSON.stringify({ id, method, params, sessionId: session[0] }), () => {}));
    });
  }
}

class WebContents extends EventEmitter {
  #destroyed = false;

  constructor(endpoint, info) {
    super();
    this.debugger = new Debugger(endpoint);
    this.info = info;
  }

  getURL = () => this.info.url;
  getTitle = () => this.info.title;
  isDestroyed = () => this.#destroyed;

  destroyed() {
    this.#destroyed = true;
    this.emit('destroyed');
  }
}

/** The application: it opens and closes pages on a browser connection of its own, which ends with the case. */
export async function application({ chromium, defer }) {
  const own = new Debugger(chromium);
  const all = new Map();
  own.attach();
  own.on('message', (_, method, { targetInfo, targetId }) => {
    const contents = all.get(targetId ?? targetInfo?.targetId);
    if (contents && method === 'Target.targetInfoChanged') {
      contents.info = targetInfo;
      contents.emit('did-navigate');
    } else if (contents && method === 'Target.targetDestroyed') {
      all.delete(targetId);
      contents.destroyed();
    }
  });
  await own.sendCommand('Target.setDiscoverTargets', { discover: true });

  const app = {
    send: (...command) => own.sendCommand(...command),
    count: () => all.size,
    async open(url) {
      const { targetId } = await app.send('Target.createTarget', { url, newWindow: true });
      const { targetInfo } = await app.send('Target.getTargetInfo', { targetId });
      all.set(targetId, new WebContents(new URL(`/devtools/page/${targetId}`, chromium), targetInfo));
      return all.get(targetId);
    },
    async close(contents) {
      await Promise.all([once(contents, 'destroyed'), app.send('Target.closeTarget', { targetId: contents.info.targetId })]);
    },
    /** Runs one command in a view, as the application's own code would act on it. */
    async inside(contents, method, params) {
      const { sessionId } = await app.send('Target.attachToTarget', { targetId: contents.info.targetId, flatten: true });
      return app.send(method, params, sessionId);
    },
  };
  defer(async () => {
    await Promise.all([...all.values()].map(app.close));
    own.detach();
  });
  return app;
}
