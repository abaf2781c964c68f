'use strict';
const { EventEmitter } = require('node:events');
const { Link } = require('./link');
const { View, messageOf } = require('./view');

/** @typedef {import('./index').Contents} Contents */
/** @typedef {{ listener: string | undefined, onDestroyed: () => void, view?: InstanceType<typeof View>, added?: Promise<void> }} Exposure */

/** The views that the application has chosen, and its side of the views protocol. */
class Host extends EventEmitter {
  #options;
  #link;
  /** @type {Map<Contents, Exposure>} */
  #exposed = new Map();
  /**
   * Stands for the connection that the daemon has greeted, so that a late answer does not reach the next one.
   * @type {symbol | undefined}
   */
  #greeted;

  /** @param {string} address @param {import('./index').Options<Contents>} options */
  constructor(address, options) {
    super();
    this.#options = options;
    this.#link = new Link(address, options.maxQueuedBytes ?? 512 * 2 ** 20, {
      opened: () => this.#greet(),
      received: (message) => this.#take(message),
      closed: () => this.#disconnected(),
      failed: (error) => this.emit('warning', error),
    });
  }

  /** @param {Contents} contents @param {{ listener?: string }} [options] */
  expose(contents, { listener } = {}) {
    if (contents.isDestroyed()) throw new Error('this view is destroyed, and cannot be exposed');
    const before = this.#exposed.get(contents);
    if (before && before.listener === listener) return;
    this.withdraw(contents);
    const exposure = { listener, onDestroyed: () => this.#lose(contents, 'destroyed') };
    contents.once('destroyed', exposure.onDestroyed);
    this.#exposed.set(contents, exposure);
    if (this.#greeted) this.#attach(contents, exposure);
  }

  /** @param {Contents} contents */
  withdraw(contents) {
    const exposure = this.#exposed.get(contents);
    if (!exposure) return;
    this.#exposed.delete(contents);
    contents.off('destroyed', exposure.onDestroyed);
    exposure.view?.end();
  }

  close() {
    for (const contents of [...this.#exposed.keys()]) this.withdraw(contents);
    this.#link.close();
  }

  /** @param {Contents} contents @param {string} reason */
  #lose(contents, reason) {
    this.withdraw(contents);
    this.emit('withdraw', contents, reason);
  }

  /** @param {Contents} contents @param {Exposure} exposure */
  #attach(contents, exposure) {
    const lost = (/** @type {unknown} */ reason) => this.#lose(contents, messageOf(reason));
    try {
      const view = new View(contents, (message) => this.#link.send(message), lost);
      exposure.view = view;
      exposure.added = view.add(exposure.listener).catch((error) => {
        if (this.#exposed.get(contents)?.view === view) lost(error);
      });
    } catch (error) {
      lost(error);
    }
  }

  #greet() {
    const { create, close, activate, userAgent } = this.#options;
    const { chrome = '0.0.0.0', v8 } = /** @type {Record<string, string | undefined>} */ (process.versions);
    const browser = { product: `Chrome/${chrome}`, userAgent, jsVersion: v8 };
    this.#link.send({ type: 'hello', version: 1, browser, create: !!create, close: !!close, activate: !!activate });
  }

  #disconnected() {
    if (!this.#greeted) return;
    this.#greeted = undefined;
    for (const exposure of this.#exposed.values()) {
      exposure.view?.end();
      delete exposure.view;
    }
    this.emit('disconnect');
  }

  /** @param {string} id */
  #find(id) {
    for (const [contents, { view }] of this.#exposed) if (view?.id === id) return { contents, view };
    return undefined;
  }

  /** @param {any} message */
  #take(message) {
    if (message.type === 'message') {
      this.#find(message.view)?.view.run(message.message);
    } else if (message.type === 'hello') {
      this.#greeted = Symbol('connection');
      for (const [contents, exposure] of [...this.#exposed]) this.#attach(contents, exposure);
      this.emit('connect');
    } else if (message.request !== undefined) {
      this.#answer(message);
    } else if (message.type === 'error') {
      this.emit('warning', new Error(`cdpmux: ${message.message}`));
    } else if (message.error) {
      this.emit('warning', new Error('this is a listener of cdpmux; connect to the address of its views: upstream'));
    }
  }

  /** @param {{ type: string, request: number, url: string, view: string }} request */
  async #answer(request) {
    const connection = this.#greeted;
    const outcome = await this.#carryOut(request).catch((error) => ({ error: messageOf(error) }));
    if (this.#greeted === connection) this.#link.send({ type: 'done', request: request.request, ...outcome });
  }

  /** @param {{ type: string, url: string, view: string }} request */
  async #carryOut({ type, url, view }) {
    if (type === 'ping') return {};
    if (type === 'create' && this.#options.create) {
      const contents = await this.#options.create(url);
      if (!this.#exposed.has(contents)) this.expose(contents);
      await this.#exposed.get(contents)?.added;
      return { view: this.#exposed.get(contents)?.view?.id };
    }
    const callback = type === 'close' || type === 'activate' ? this.#options[type] : undefined;
    if (!callback) throw new Error(`it does not ${type} views`);
    const contents = this.#find(view)?.contents;
    if (!contents) throw new Error('the view is withdrawn');
    await callback(contents);
    if (type === 'close') this.withdraw(contents);
    return {};
  }
}

/** @param {string} address @param {import('./index').Options<Contents>} [options] */
exports.connect = (address, options = {}) => new Host(address, options);
