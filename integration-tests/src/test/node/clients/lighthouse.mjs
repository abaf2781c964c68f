import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installed, start } from './program.mjs';

export default {
  async 'a page is traced and scored, and the report holds nothing of the hidden tab'(t) {
    const { hostname, port } = new URL(t.http);
    const url = `${t.open}/audited`;
    const { ended } = start(t, installed('lighthouse'), [
      url,
      `--hostname=${hostname}`,
      `--port=${port}`,
      '--no-enable-error-reporting',
      '--only-categories=performance',
      '--output=json',
      '--output-path=report.json',
      '--quiet',
    ]);
    assert.deepEqual(await ended, [0, null]);
    const text = await readFile(join(t.folder, 'report.json'), 'utf8');
    const report = JSON.parse(text);
    assert.deepEqual([report.runtimeError, report.finalDisplayedUrl], [undefined, url]);
    assert.ok(report.audits['first-contentful-paint'].numericValue > 0);
    assert.ok(report.categories.performance.score > 0);
    assert.deepEqual(report.runWarnings.filter((warning) => /clear/i.test(warning)), []);
    assert.ok(!text.includes(t.mark));
  },
};
