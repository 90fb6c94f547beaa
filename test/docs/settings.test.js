import { readFileSync } from 'node:fs';
import { serveCommand } from '../../src/cli/serve-command.js';
import { runCommand } from '../support/contrail.js';

test('docs/settings.md names exactly the flags of serve', () => {
  const documented = new Set(readFileSync('docs/settings.md', 'utf8').match(/(?<=`)--[a-z-]+(?=`)/g));
  expect(documented).toEqual(new Set(serveCommand().options.map(({ long }) => long)));
});

test('docs/settings.md gives their defaults', () => {
  const rows = readFileSync('docs/settings.md', 'utf8').split('\n');
  const documented = (flag) => rows.find((row) => row.split('|')[1]?.includes(`\`${flag}\``)).split('|')[2];
  for (const { long, defaultValue } of serveCommand().options.filter((option) => option.defaultValue !== undefined)) {
    expect([long, documented(long).replaceAll(',', '').split(' ')]).toEqual([
      long,
      expect.arrayContaining([String(defaultValue)]),
    ]);
  }
});

test.each(['serve', 'import', 'feed', 'transform', 'supervisor', 'audit', 'export', 'token', 'simulate'])(
  'the help of %s has an example',
  async (name) =>
    expect((await runCommand([name, '--help'])).stdout.split('Examples:')[1]).toContain(`contrail ${name}`),
);

test.each([
  [['--demo', '--from=127.0.0.1:1', '--receiver=roof'], {}, '--from'],
  [['--demo'], { CONTRAIL_KAFKA: '127.0.0.1:1' }, '--kafka'],
])('the demo refuses a real source: %j %j', async (flags, env, named) => {
  const { status, stderr } = await runCommand(['serve', ...flags], { env });
  expect([status, stderr]).toEqual([1, expect.stringContaining(named)]);
});
