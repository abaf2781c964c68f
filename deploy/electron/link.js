'use strict';
const { createConnection } = require('node:net');

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 3000;

/**
 * @typedef {object} Handlers
 * @property {() => void} opened
 * @property {(message: any) => void} received
 * @property {() => void} closed
 * @property {(error: Error) => void} failed
 */

/** @param {string} address */
function pathOf(address) {
  const [, kind, rest] = /^(unix|pipe):(.+)$/is.exec(address) ?? [];
  if (!kind || !rest) throw new TypeError(`'${address}' is not an address; write unix:PATH or pipe:NAME`);
  const named = kind.toLowerCase() === 'pipe' && process.platform === 'win32' && !rest.startsWith('\\\\');
  return named ? `\\\\.\\pipe\\${rest}` : rest;
}

/** JSON lines to the daemon, on a socket that is opened again whenever it ends. */
class Link {
  #path;
  #maxQueuedBytes;
  #handlers;
  /** @type {import('node:net').Socket} */
  #socket;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  #delay = FIRST_DELAY_MS;
  #ended = false;

  /** @param {string} address @param {number} maxQueuedBytes @param {Handlers} handlers */
  constructor(address, maxQueuedBytes, handlers) {
    this.#path = pathOf(address);
    this.#maxQueuedBytes = maxQueuedBytes;
    this.#handlers = handlers;
    this.#socket = this.#dial();
  }

  #dial() {
    const socket = createConnection(this.#path).setEncoding('utf8');
    let partial = '';
    socket.on('connect', this.#handlers.opened);
    socket.on('data', (/** @type {string} */ chunk) => {
      const lines = chunk.split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? '';
      for (const line of lines) this.#receive(line);
    });
    socket.on('drain', () => socket.resume());
    socket.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
      // These two only say that no daemon is there yet.
      if (error.code !== 'ENOENT' && error.code !== 'ECONNREFUSED') this.#handlers.failed(error);
    });
    socket.on('close', () => {
      if (!this.#ended) {
        this.#timer = setTimeout(() => (this.#socket = this.#dial()), this.#delay);
        this.#delay = Math.min(this.#delay * 2, LONGEST_DELAY_MS);
      }
      this.#handlers.closed();
    });
    return socket;
  }

  /** @param {string} line */
  #receive(line) {
    if (this.#socket.destroyed) return;
    let message;
    try {
      message = JSON.parse(line);
    } catch {
      this.#socket.destroy(new Error(`${this.#path} does not speak JSON lines; is it a views: upstream of cdpmux?`));
      return;
    }
    if (message?.type === 'hello') this.#delay = FIRST_DELAY_MS;
    this.#handlers.received(message ?? {});
  }

  /**
   * A debugger's events cannot be paused. So a full socket stops the commands that cause them, and past the limit the
   * connection goes, before the application's memory does.
   * @param {object} message
   */
  send(message) {
    const socket = this.#socket;
    if (!socket.writable) return;
    if (socket.writableLength > this.#maxQueuedBytes) {
      socket.destroy(new Error(`cdpmux left more than ${this.#maxQueuedBytes} bytes unread; reconnecting`));
    } else if (!socket.write(`${JSON.stringify(message)}\n`)) {
      socket.pause();
    }
  }

  close() {
    this.#ended = true;
    clearTimeout(this.#timer);
    this.#socket.destroy();
  }
}

module.exports = { Link };
