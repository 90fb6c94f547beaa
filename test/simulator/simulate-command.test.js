import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { runCommand, scratchFolder, startCommand } from '../support/contrail.js';
import { until } from '../support/until.js';

const MINUTE = ['--during', '2025-06-01T12:00:00Z/2025-06-01T12:01:00Z', '--rate', '0.1'];
const linesIn = (text) => text.split('\r\n').slice(0, -1);

test('the files of the receivers hold the lines of standard output, and are never overwritten', async () => {
  const folder = join(scratchFolder(), "today's recordings");
  const printed = await runCommand(['simulate', ...MINUTE], { env: { CONTRAIL_KAFKA: '127.0.0.1:1' } });
  const written = await runCommand(['simulate', ...MINUTE, '--out', folder]);
  const again = await runCommand(['simulate', ...MINUTE, '--seed', '2', '--out', folder]);

  const files = readdirSync(folder).map((name) => linesIn(readFileSync(join(folder, name), 'utf8')));
  expect(files.map((lines) => lines.length > 100)).toEqual([true, true, true]);
  expect(files.flat().sort()).toEqual(linesIn(printed.stdout).sort());
  expect(written.stdout).toMatch(
    /^contrail import '\S+today'\\''s recordings\S+' --timezone UTC --receiver simulated-ebbr --location=50\./,
  );
  expect(again).toMatchObject({ status: 1, stderr: expect.stringContaining('--out') });
});

test('a port gives lines in real time until the command is stopped', async () => {
  const command = startCommand(['simulate', '--receivers', '1', '--listen', '0']);
  try {
    await until(() => /127\.0\.0\.1:\d+/.test(command.stdout), 'the port');
    const socket = connect(Number(/127\.0\.0\.1:(\d+)/.exec(command.stdout)[1]), '127.0.0.1');
    const [text] = await once(socket.setEncoding('utf8'), 'data');
    socket.destroy();
    expect(text).toMatch(/^MSG,\d,1,1,D000[0-9A-F]{2},1,\d{4}\//);
  } finally {
    expect(await command.stop()).toBe(0);
  }
});

test('it ends quietly when its reader has had enough', async () => {
  const command = startCommand(['simulate', '--during', '2025-01-01T00:00:00Z/2025-06-01T00:00:00Z']);
  await once(command.child.stdout, 'data');
  command.child.stdout.destroy();
  expect([await command.exited, command.stderr]).toEqual([0, '']);
});

test.each([
  [['--rate', '0'], '--rate'],
  [['--center', '-48,-123'], 'Widen the radius'],
  [['--out', 'unused', '--listen', '0'], 'only one of'],
  [['--during', '1990-01-01T00:00:00Z/1990-01-02T00:00:00Z'], '--during'],
])('%j is refused', async (flags, reason) => {
  expect(await runCommand(['simulate', ...flags])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(reason),
  });
});
