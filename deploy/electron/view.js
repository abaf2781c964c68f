'use strict';

/** Electron rejects with Chromium's message alone, and clients tell these errors apart by their codes. */
const CODES = /** @type {const} */ ([
  [/^'.*' wasn't found$/, -32601],
  [/^Invalid parameters$/, -32602],
  [/^Session with given id not found/, -32001],
]);

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** One view's debugger, attached for as long as one connection to the daemon has the view. */
class View {
  #contents;
  #send;
  /** @type {[NodeJS.EventEmitter, string, (...args: any[]) => void][]} */
  #listeners = [];
  #live = true;
  /** The page's target id, once the daemon has been told of it. */
  id = '';

  /**
   * Throws if the application, or anything else, holds the debugger.
   * @param {import('./index').Contents} contents
   * @param {(message: object) => void} send
   * @param {(reason: string) => void} lost
   */
  constructor(contents, send, lost) {
    this.#contents = contents;
    this.#send = send;
    contents.debugger.attach('1.3');
    this.#listen(contents.debugger, 'detach', (_, reason) => lost(reason));
    this.#listen(contents.debugger, 'message', (_, method, params, sessionId) =>
      this.#relay({ method, params, sessionId: sessionId || undefined }),
    );
    for (const event of ['page-title-updated', 'did-navigate', 'did-navigate-in-page']) {
      this.#listen(contents, event, () => this.id && send({ type: 'update', ...this.#description() }));
    }
  }

  /** @param {NodeJS.EventEmitter} emitter @param {string} event @param {(...args: any[]) => void} listener */
  #listen(emitter, event, listener) {
    emitter.on(event, listener);
    this.#listeners.push([emitter, event, listener]);
  }

  #description() {
    return { view: this.id, url: this.#contents.getURL(), title: this.#contents.getTitle() };
  }

  /** @param {string | undefined} listener */
  async add(listener) {
    const { targetInfo } = await this.#contents.debugger.sendCommand('Target.getTargetInfo');
    if (!this.#live) return;
    this.id = targetInfo.targetId;
    this.#send({ type: 'add', ...this.#description(), listener, context: targetInfo.browserContextId });
  }

  /** @param {{ id: number, method: string, params?: object, sessionId?: string }} command */
  async run({ id, method, params = {}, sessionId }) {
    try {
      const client = this.#contents.debugger;
      // Electron refuses a session id that is empty or undefined.
      const result = await (sessionId ? client.sendCommand(method, params, sessionId) : client.sendCommand(method, params));
      this.#relay({ id, result: result ?? {}, sessionId });
    } catch (error) {
      const message = messageOf(error);
      const code = CODES.find(([pattern]) => pattern.test(message))?.[1] ?? -32000;
      this.#relay({ id, error: { code, message }, sessionId });
    }
  }

  /** @param {object} message */
  #relay(message) {
    if (this.#live && this.id) this.#send({ type: 'message', view: this.id, message });
  }

  /** Detaching ends every session that clients had, and with them their scripts, overrides and pauses. */
  end() {
    this.#live = false;
    for (const [emitter, event, listener] of this.#listeners) emitter.off(event, listener);
    if (this.id) this.#send({ type: 'remove', view: this.id });
    if (!this.#contents.isDestroyed() && this.#contents.debugger.isAttached()) this.#contents.debugger.detach();
  }
}

module.exports = { View, messageOf };
