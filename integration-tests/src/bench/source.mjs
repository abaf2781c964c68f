// Usage: source.mjs BROWSER_WS
// A browser that is never the bottleneck. It passes everything to a real one, except two methods that it answers from memory.
import WebSocket, { WebSocketServer } from 'ws';

const OPTIONS = { perMessageDeflate: false, maxPayload: 0, skipUTF8Validation: true };
const EVENTS_A_WRITE = 500;

function frame(text) {
  const size = Buffer.byteLength(text);
  const head = Buffer.alloc(size < 126 ? 2 : size < 65536 ? 4 : 10);
  head[0] = 0x81;
  head[1] = size < 126 ? size : size < 65536 ? 126 : 127;
  if (head.length > 2) head.writeUIntBE(size, head.length === 4 ? 2 : 4, head.length === 4 ? 2 : 6);
  return Buffer.concat([head, Buffer.from(text)]);
}

const fillers = new Map();

/** The large part of a reply is made once, and sent as it lies. */
function reply(socket, { id, sessionId, params: { bytes = 0 } }) {
  const [head, tail] = [`{"id":${id},"result":{"data":"`, `"},"sessionId":"${sessionId}"}`];
  if (bytes === 0) return socket.write(frame(head + tail));
  if (!fillers.has(bytes)) fillers.set(bytes, Buffer.alloc(bytes, 'QUJD'));
  const header = Buffer.from([0x81, 127, 0, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32BE(head.length + bytes + tail.length, 6);
  socket.cork();
  for (const part of [header, head, fillers.get(bytes), tail]) socket.write(part);
  return socket.uncork();
}

/** Events of about 200 bytes, dealt to the sessions in turn. */
function flood(socket, { params: { count, sessions } }) {
  const params = { requestId: '4711.42', timestamp: 86400.123456, dataLength: 65536, encodedDataLength: 16384 };
  const frames = sessions.map((sessionId) => frame(JSON.stringify({ method: 'Network.dataReceived', params, sessionId })));
  const whole = Math.ceil(EVENTS_A_WRITE / frames.length) * frames.length;
  const batch = Buffer.concat(Array.from({ length: whole }, (_, i) => frames[i % frames.length]));
  for (let left = count; left > 0; left -= whole) socket.write(batch.subarray(0, Math.min(left, whole) * frames[0].length));
}

const server = new WebSocketServer({ host: '127.0.0.1', port: 0, ...OPTIONS });
server.on('listening', () => console.log(`port ${server.address().port}`));
server.on('connection', (client, { socket }) => {
  const real = new WebSocket(process.argv[2], OPTIONS);
  client.pause();
  real.on('open', () => client.resume());
  real.on('message', (message) => client.send(message, { binary: false }));
  client.on('close', () => real.terminate());
  client.on('message', (message) => {
    const command = JSON.parse(message);
    if (!command.method.startsWith('Bench.')) return real.send(message, { binary: false });
    if (command.method === 'Bench.flood') flood(socket, command);
    return reply(socket, command);
  });
});
