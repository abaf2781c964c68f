// What a message costs: through cdpmux, through bridges that filter nothing, and through a relay of bytes.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { setImmediate as turn, setTimeout as pause } from 'node:timers/promises';
import { RawClient } from './raw.mjs';
import * as stage from './stage.mjs';

const TRIPS = 4000;
const EVENTS = 200_000;
const LARGE = 50 * 2 ** 20;

async function fastSource() {
  const child = stage.launch(process.execPath, [stage.beside('source.mjs'), await stage.browser()]);
  return `127.0.0.1:${await stage.awaitFrom(child, () => /port (\d+)\n/.exec(child.said)?.[1])}`;
}

async function spent(child, work) {
  const before = stage.cpuNanos(child);
  const millis = await stage.clocked(work);
  return { millis, cpu: stage.cpuNanos(child) - before };
}

/** `users` are clients, each with a session. They take turns at round trips, and share the events. */
async function smallMessages(child, users) {
  const times = [];
  const trips = await spent(child, async () => {
    for (let i = 0; i < TRIPS; i++) {
      const { client, session } = users[i % users.length];
      times.push(await stage.clocked(() => client.call('Bench.reply', {}, session)));
    }
  });
  const clients = [...new Set(users.map((user) => user.client))];
  const arrived = () => clients.reduce((sum, client) => sum + client.events, 0);
  const goal = arrived() + EVENTS;
  const flood = await spent(child, async () => {
    await users[0].client.call('Bench.flood', { count: EVENTS, sessions: users.map((user) => user.session) }, users[0].session);
    while (arrived() < goal) await turn();
  });
  assert.equal(arrived(), goal);
  return {
    'round trip, µs': stage.median(times) * 1000,
    'CPU for a round trip, µs': trips.cpu / 1000 / TRIPS,
    'CPU for an event, µs': flood.cpu / 1000 / EVENTS,
    'events a second, thousands': EVENTS / flood.millis,
  };
}

export async function messages() {
  const source = await fastSource();
  const bridge = (runtime, socket = stage.newPath('bridge')) =>
    stage.listening(runtime, [stage.beside('bridge.mjs'), socket, `ws://${source}/`], socket);
  const relay = stage.newPath('relay');
  const subjects = { 'Node bridge': await bridge(process.execPath) };
  if (spawnSync('bun', ['--version']).error) console.log('The Bun bridge is NOT RUN: bun is not on PATH.');
  else subjects['Bun bridge'] = await bridge('bun');
  subjects.relay = await stage.listening('socat', ['-b', '262144', `UNIX-LISTEN:${relay}`, `TCP:${source},nodelay`], relay);
  subjects.relay.websocket = true;
  subjects.cdpmux = await stage.cdpmux(`ws://${source}/`);
  for (const subject of Object.values(subjects)) {
    subject.client = await RawClient.connect(subject);
    subject.session = await subject.client.attach(await subject.client.newTab());
  }
  await pause(3000);

  const table = await stage.inTurns(subjects, { warmUp: 4, rounds: 11 }, async (subject) => {
    const small = await smallMessages(subject.child, [subject]);
    const large = await spent(subject.child, async () => {
      assert.ok((await subject.client.call('Bench.reply', { bytes: LARGE }, subject.session)).length > LARGE);
    });
    return { ...small, '50 MiB reply, ms': large.millis, '50 MiB reply, CPU ms': large.cpu / 1e6 };
  });
  for (const [name, { child }] of Object.entries(subjects)) table[name]['peak memory, MiB'] = stage.mebibytes(child, 'VmHWM');
  return table;
}

/** Two daemons side by side, with 20 and with 200 of something. Each has a browser of its own. */
async function scaled(noun, populate) {
  const subjects = {};
  for (const count of [20, 200]) {
    const daemon = await stage.cdpmux(`ws://${await fastSource()}/`, '--max-tabs', '256');
    subjects[`${count} ${noun}`] = { ...daemon, users: await populate(daemon, count) };
  }
  await pause(5000);
  return stage.inTurns(subjects, { warmUp: 4, rounds: 9 }, ({ child, users }) => smallMessages(child, users));
}

export const clients = () =>
  scaled('clients', async (daemon, count) => {
    const users = [];
    let tab;
    while (users.length < count) {
      const client = await RawClient.connect(daemon);
      tab ??= await client.newTab();
      users.push({ client, session: await client.attach(tab) });
    }
    return users;
  });

export const tabs = () =>
  scaled('tabs', async (daemon, count) => {
    const client = await RawClient.connect(daemon);
    const { browserContextId } = await client.result('Target.createBrowserContext');
    const users = [];
    while (users.length < count) {
      const { targetId } = await client.result('Target.createTarget', { url: 'about:blank', browserContextId, background: true });
      users.push({ client, session: await client.attach(targetId) });
    }
    return users;
  });
