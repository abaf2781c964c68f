// Usage: bridge.mjs SOCKET BROWSER_WS
// The alternative to cdpmux: a websocket for each client, a line for each message, and no rules.
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import WebSocket from 'ws';

const [path, endpoint] = process.argv.slice(2);

createServer({ pauseOnConnect: true }, (client) => {
  const browser = new WebSocket(endpoint, { perMessageDeflate: false, maxPayload: 2 ** 29, skipUTF8Validation: true });
  let corked = false;
  browser.on('open', () => createInterface({ input: client }).on('line', (line) => browser.send(line)));
  browser.on('message', (message) => {
    // One write for all the messages of a read, as a careful author would have it.
    if (!corked) {
      corked = true;
      client.cork();
      process.nextTick(() => {
        corked = false;
        client.uncork();
      });
    }
    client.write(message);
    client.write('\n');
  });
  browser.on('close', () => client.end());
  client.on('close', () => browser.close());
}).listen(path);
