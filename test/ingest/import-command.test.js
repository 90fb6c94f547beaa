import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ProgressBar } from '../../src/cli/input/progress-bar.js';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN, runCommand, scratchFolder, startServer } from '../support/contrail.js';
import { line, NOON_MS } from '../transform/example-lines.js';
import { toFileContent } from './import-content.js';

const LINES = [line({ altitude: 9000 }), line({ squawk: '9999' }), line({ type: 7, address: '000000' }), 'MSG,3,1'];
const input = `${LINES.join('\n')}\n`;
const SUMMARY = `standard input: stored 4 lines, from 2024-05-01T12:00:00.000Z to 2024-05-01T12:00:00.000Z
  accepted                      2
  rejected                      1
  ignored                       1
  failed SQUAWK                 1  First: The squawk is not four octal digits.
  failed SHAPE                  1  First: Not an SBS line`;

test('import fills a data folder, goes through the server that then holds it, and doubles nothing', async () => {
  const data = scratchFolder();
  const importAs = (receiver) =>
    runCommand(['import', '-', '--data', data, '--receiver', receiver, '--timezone', 'UTC'], {
      input,
      env: { CONTRAIL_TOKEN: '' },
    });
  const succeeded = (text) => ({ status: 0, stdout: expect.stringContaining(text), stderr: '' });

  expect(await importAs('Þórshöfn 東')).toEqual(succeeded(SUMMARY));
  const server = await startServer(['--data', data]);
  try {
    expect(await importAs('Þórshöfn 東')).toEqual(succeeded('stored 0 lines\n  already stored                4'));
    expect(await importAs('shed')).toEqual(succeeded(SUMMARY));
    const { messages } = await apiAt(server.url).query(
      '{ messages(during: { from: "2024-05-01T00:00:00Z", to: "2024-05-02T00:00:00Z" }) { nodes { raw } } }',
    );
    expect(messages.nodes.map(({ raw }) => raw)).toEqual([...LINES, ...LINES]);
  } finally {
    await server.stop();
  }
});

test('overlapping files are stored once and each import is logged, directly and through a server', async () => {
  const data = scratchFolder();
  const lines = Array.from({ length: 9000 }, (_, index) => line({ wallMs: NOON_MS + index * 100 }));
  const importRange = (name, first, end) => {
    const file = join(scratchFolder(), name);
    writeFileSync(file, toFileContent(lines.slice(first, end)));
    return runCommand(['import', file, '--data', data, '--receiver=roof', '--timezone=UTC']);
  };
  expect((await importRange('late.sbs', 1000, 8000)).stdout).toContain('stored 7,000 lines');
  const server = await startServer(['--data', data]);
  try {
    expect((await importRange('all.sbs', 0, 9000)).stdout).toMatch(/stored 2,000 lines.*already stored +7,000/s);

    // Release 0.1.0 announces an import with these two requests.
    const headers = { authorization: `Bearer ${OPERATOR_TOKEN}`, ClientID: 'shed', 'content-type': 'application/json' };
    const imprint = { firstTimeMs: NOON_MS, marks: [[1, 'hash']] };
    const requestImprint = async (options) =>
      (await fetch(`${server.url}/ingest/recordings/abc`, { headers, ...options })).json();
    expect(await requestImprint()).toBeNull();
    expect(await requestImprint({ method: 'PUT', body: JSON.stringify(imprint) })).toEqual(imprint);
    expect(await requestImprint()).toEqual(imprint);

    const { ledger, operatorActions } = await apiAt(server.url).query(
      '{ ledger { accepted } operatorActions { nodes { kind actor action } } }',
    );
    expect(ledger.accepted).toBe(9000);
    expect(operatorActions.nodes).toEqual(
      [
        [/^operator$/, /starts at 2024-05-01T12:00:00.000Z for receiver "shed"/],
        [/^operator$/, /^Import of "all.sbs" \(9,000 lines, 2024-05-01T12:00:00.000Z to .* for receiver "roof"/],
        [/\(command line\)$/, /^Import of "late.sbs" \(7,000 lines/],
      ].map(([actor, action]) => ({
        kind: 'IMPORT',
        actor: expect.stringMatching(actor),
        action: expect.stringMatching(action),
      })),
    );
  } finally {
    await server.stop();
  }
});

test.each([
  [[], 'needs --timezone, because SBS stamps carry no zone'],
  [['--timezone', 'IST'], '--timezone takes an IANA name'],
  [['--timezone', 'UTC', 'package.json'], 'package.json is JSON'],
  [['--timezone', 'UTC', 'absent.sbs'], 'Cannot read absent.sbs'],
])('with %j import stops before it opens the store, and says why', async (args, reason) => {
  const folder = scratchFolder();
  const [file, data] = [join(folder, 'good.sbs'), join(folder, 'data')];
  writeFileSync(file, input);
  const { status, stderr } = await runCommand(['import', file, ...args, '--receiver', 'roof', '--data', data]);
  expect([status, stderr, existsSync(data)]).toEqual([1, expect.stringContaining(reason), false]);
});

test('the progress bar is drawn on a terminal, within its width, and nowhere else', () => {
  const drawn = (isTTY) => {
    let text = '';
    new ProgressBar('a-long-name.sbs', { isTTY, columns: 60, write: (part) => (text += part) }).show(5000, 20_000);
    return text;
  };
  expect(drawn(true)).toBe('\r\x1b[K██████░░░░░░░░░░░░░░░░░░  25%  5,000 of 20,000 lines  a-lon');
  expect(drawn(false)).toBe('');
});
