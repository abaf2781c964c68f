// A client that does as little as it can: it counts events, and parses only the replies that it is asked to.
import { once } from 'node:events';
import { createConnection } from 'node:net';
import WebSocket from 'ws';

const NEWLINE = 0x0a;
const isReply = (bytes, at) => bytes[at + 2] === 'i'.charCodeAt(0);

export class RawClient {
  events = 0;
  #send;
  #answer;
  #lastId = 0;

  static async connect({ socket, websocket }) {
    const client = new RawClient();
    await (websocket ? client.#overWebSocket(socket) : client.#overLines(socket));
    return client;
  }

  #overWebSocket(path) {
    const socket = new WebSocket(`ws+unix:${path}`, { perMessageDeflate: false, maxPayload: 0, skipUTF8Validation: true });
    socket.on('message', (message) => (isReply(message, 0) ? this.#answer(message) : this.events++));
    this.#send = (text) => socket.send(text);
    return once(socket, 'open');
  }

  /** It joins the parts of a message, as the websocket library does, so that both ways cost the client the same. */
  #overLines(path) {
    const socket = createConnection(path).on('error', () => {});
    const unfinished = [];
    socket.on('data', (chunk) => {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
        const line = unfinished.length ? Buffer.concat([...unfinished.splice(0), chunk.subarray(0, end)]) : chunk.subarray(start, end);
        if (isReply(line, 0)) this.#answer(line);
        else this.events++;
      }
      if (start < chunk.length) unfinished.push(chunk.subarray(start));
    });
    this.#send = (text) => socket.write(`${text}\n`);
    return once(socket, 'connect');
  }

  /** One call at a time. Gives the reply's bytes. */
  call(method, params = {}, sessionId = undefined) {
    return new Promise((resolve) => {
      this.#answer = resolve;
      this.#send(JSON.stringify({ id: ++this.#lastId, method, params, sessionId }));
    });
  }

  async result(method, params) {
    const { result, error } = JSON.parse(await this.call(method, params));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  newTab = async () => (await this.result('Target.createTarget', { url: 'about:blank' })).targetId;
  attach = async (targetId) => (await this.result('Target.attachToTarget', { targetId, flatten: true })).sessionId;
}
