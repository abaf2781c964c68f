// Reads the daemon's server-sent events. EventSource would do, but it cannot send the token in a header.

/** A status comes each second, so a longer silence means that the figures on show are stale. */
const SILENCE_MS = 10_000;

/**
 * Yields events until the stream ends. Throws if it breaks, falls silent or is aborted.
 * @param {import('./api.js').Api} api
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<{name: string, data: any}>}
 */
export async function* events(api, signal) {
  const stop = new AbortController();
  const watch = () => setTimeout(() => stop.abort(), SILENCE_MS);
  let watchdog = watch();
  try {
    const { body } = await api.events(AbortSignal.any([signal, stop.signal]));
    if (!body) return;
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = '';
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = watch();
      const blocks = (rest + chunk.value).split('\n\n');
      rest = blocks.pop() ?? '';
      for (const block of blocks) {
        const name = /^event: ?(.*)/m.exec(block);
        const data = /^data: ?(.*)/m.exec(block);
        if (name && data) yield { name: name[1], data: JSON.parse(data[1]) };
      }
    }
  } finally {
    clearTimeout(watchdog);
    stop.abort();
  }
}
