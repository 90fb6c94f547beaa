import timers from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { parseZone } from '../../ingest/import/parse-zone.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import { DAY_MS } from '../../src/model/period.js';
import { useServers } from '../server/test-server.js';
import { line, NOON_MS } from '../transform/example-lines.js';
import { importInto, toFileContent } from './import-content.js';
import { storedMessages } from './stored-messages.js';

const { services } = useServers();
const LINES = Array.from({ length: 50 }, (_, index) =>
  line({ wallMs: NOON_MS + index * 500, altitude: 9000, ground: 0 }),
);

let id;
beforeEach(() => {
  id = expect.getState().currentTestName.slice(-100);
});

const importContent = (content, options) => importInto(services, content, { receiver: id, ...options });

const stored = async (field = 'raw') => (await storedMessages(services.log, id)).map((message) => message[field]);
const storedTimes = async () => (await stored('timeMs')).map((timeMs) => new Date(timeMs).toISOString());

test.each([
  ['CRLF', `${LINES.join('\r\n')}\r\n`],
  ['mixed line ends and blank lines', LINES.map((text, index) => text + ['\n', '\r\n', '\n\r\n'][index % 3]).join('')],
  ['no final newline', LINES.join('\n')],
  ['a byte order mark', `\uFEFF${toFileContent(LINES)}`],
  ['gzip', gzipSync(toFileContent(LINES))],
  ['a title and a header row', `Roof, May\n\ntype,transmission,session\n${toFileContent(LINES)}`],
])('a recording with %s is the same recording as the clean one', async (_, content) => {
  await importContent(content);
  expect(await importContent(toFileContent(LINES))).toMatchObject({ storedCount: 0, skippedCount: 50 });
  expect(await stored()).toEqual(LINES);
});

test.each([LINES[0].slice(0, 60).toLowerCase(), LINES[0].slice(12), LINES[0].slice(-8)])(
  'the damaged first line %s is no heading',
  async (first) => {
    await importContent(toFileContent(['Roof,,,,', first, LINES[1]]));
    expect([await stored(), await stored('status')]).toEqual([
      [first, LINES[1]],
      ['REJECTED', 'ACCEPTED'],
    ]);
  },
);

test('of a recording that has grown only the new lines are stored, and of an older copy none', async () => {
  for (const count of [1, 13, 50, 32]) await importContent(toFileContent(LINES.slice(0, count)));
  expect(await stored()).toEqual(LINES);
});

test('a line that was half written at the first import is stored whole by the next', async () => {
  const fragment = LINES[20].slice(0, 30);
  for (const content of [0, 1].map(() => toFileContent(LINES.slice(0, 20)) + fragment)) await importContent(content);
  await importContent(toFileContent(LINES));
  expect(await stored()).toEqual(LINES);
});

test('another receiver’s import of the same lines is its own', async () => {
  await importContent(toFileContent(LINES), { receiver: 'someone else' });
  expect((await importContent(toFileContent(LINES))).storedCount).toBe(50);
});

test.each([
  ['a longer one', [...LINES.slice(0, 10), ...LINES.slice(11)], '12:00:05.000Z'],
  ['a shorter one', [LINES[0], LINES[40]], '12:00:01.000Z'],
  ['one that ends between two marks', [...LINES.slice(0, 17), LINES[40]], '12:00:08.500Z'],
])('%s that begins alike and then differs is refused, and not taken for stored', async (_, lines, time) => {
  await importContent(toFileContent(LINES.slice(0, 20)));
  await expect(importContent(toFileContent(lines))).rejects.toThrow(
    `has different lines, the first at 2024-05-01T${time}`,
  );
  expect(await stored()).toHaveLength(20);
});

test('the same recording in another zone is refused', async () => {
  await importContent(toFileContent(LINES));
  await expect(importContent(toFileContent(LINES), { timezone: '+01:00' })).rejects.toThrow(
    'starting at 2024-05-01T12:00:00.000Z',
  );
});

test('a batch whose acknowledgement is lost is sent again and stored once', async () => {
  let sendCount = 0;
  const fault = (send) => async (batch) => {
    const sent = await send(batch);
    if (++sendCount === 1) throw new ContrailError('UNAVAILABLE', 'The link broke.');
    return sent;
  };
  await importContent(toFileContent(LINES), { fault });
  expect([sendCount, await stored()]).toEqual([2, LINES]);
});

test('many dates go out a few at a time', async () => {
  const sizes = [];
  const fault = (send) => (batch) => (sizes.push(batch.lines.length), send(batch));
  await importContent(toFileContent(Array.from({ length: 20 }, (_, day) => line({ wallMs: NOON_MS + day * DAY_MS }))), {
    fault,
  });
  expect(sizes).toEqual([8, 8, 4]);
});

test('where new dates open segments, the import pauses after them', async () => {
  const pauses = jest.spyOn(timers, 'setTimeout').mockResolvedValue();
  const fault = (send) => async (batch) => ({ ...(await send(batch)), queryable: false });
  await importContent(toFileContent(Array.from({ length: 11 }, (_, day) => line({ wallMs: NOON_MS + day * DAY_MS }))), {
    fault,
  });
  expect(pauses.mock.calls).toEqual([[2000], [750]]);
  pauses.mockRestore();
});

test.each([
  ['Asia/Tokyo', '2024-05-01T03:00:00.000Z'],
  ['America/St_Johns', '2024-05-01T14:30:00.000Z'],
  ['+05:45', '2024-05-01T06:15:00.000Z'],
  ['UTC-2:30', '2024-05-01T14:30:00.000Z'],
])('noon in %s is %s', async (timezone, instant) => {
  await importContent(line(), { timezone });
  expect([await storedTimes(), await stored('timeSource')]).toEqual([[instant], ['DECLARED_ZONE']]);
});

test.each(['BST', 'IST', 'EST', 'Mars/Olympus', '+15', '2024-05-01T12:00Z'])('%s is not taken as a zone', (name) => {
  expect(parseZone(name)).toBeNull();
});

const autumnText = (times) => toFileContent(times.map((time) => line({ generated: `2023/10/29,${time}.000` })));

test('the hour that autumn repeats is settled by the order of the lines, through jitter', async () => {
  const shown = [
    '00:59:59',
    '01:00:01',
    '01:59:59',
    '01:00:00',
    '01:59:58',
    '01:00:01',
    '01:30:00',
    '01:59:00',
    '02:00:00',
  ];
  const meant = [
    '23:59:59',
    '00:00:01',
    '00:59:59',
    '01:00:00',
    '00:59:58',
    '01:00:01',
    '01:30:00',
    '01:59:00',
    '02:00:00',
  ];
  await importContent(autumnText(shown), { timezone: 'Europe/London' });
  expect((await storedTimes()).map((time) => time.slice(11, 19))).toEqual(meant);
});

test.each([
  ['go back', ['01:40:00', '01:20:00', '03:00:00'], ['00:40:00', '01:20:00', '03:00:00']],
  ['jitter into the hour before', ['01:00:00', '00:59:59'], ['00:00:00', '23:59:59']],
  ['run on into the next hour', ['01:30:00', '01:59:50', '02:00:10'], ['01:30:00', '01:59:50', '02:00:10']],
])('stamps that begin in the repeated hour and %s settle which pass it is', async (_, shown, meant) => {
  await importContent(autumnText(shown), { timezone: 'Europe/London' });
  expect((await storedTimes()).map((time) => time.slice(11, 19))).toEqual(meant);
});

test.each([
  ['stay in it', ['01:00:05', '01:00:04', '01:30:00', '01:59:59']],
  ['leave it in a silence', ['01:00:05', '03:00:00']],
  ['leap to its end and back', ['01:00:05', '01:59:58', '01:00:06']],
])('stamps that begin in the repeated hour and %s are refused until given an offset', async (_, shown) => {
  await expect(importContent(autumnText(shown), { timezone: 'Europe/London' })).rejects.toThrow(
    /2023-10-29 01:00:05, which came twice in Europe\/London.* before .*--timezone \+01:00 .* after .*--timezone \+00:00/,
  );
  expect(await stored()).toEqual([]);
  await importContent(autumnText(shown), { timezone: '+00:00' });
  expect((await storedTimes())[0]).toBe('2023-10-29T01:00:05.000Z');
});

test('a line with no usable time takes its neighbour’s', async () => {
  const unset = line({ generated: '1970/01/01,00:00:09.000' });
  const tally = await importContent(toFileContent([unset, LINES[2], 'MSG,3,1', line({ generated: ',' }), LINES[4]]));
  expect((await stored('timeMs')).map((timeMs) => timeMs - NOON_MS)).toEqual([1000, 1000, 1000, 1000, 2000]);
  expect(tally.statuses).toEqual({ ACCEPTED: 4, REJECTED: 1, IGNORED: 0 });
  expect([...tally.failures.keys()]).toEqual(['TIME', 'SHAPE']);
});

test('a recording with no stamps asks for a period, and is spread evenly over it', async () => {
  const content = toFileContent(Array(4).fill(line({ generated: ',' })));
  await expect(importContent(content)).rejects.toThrow('has no stamps. Say when it was recorded with --during');
  await importContent(content, { during: { fromMs: NOON_MS, toMs: NOON_MS + 1000 } });
  expect((await stored('timeMs')).map((timeMs) => timeMs - NOON_MS)).toEqual([0, 250, 500, 750]);
  expect(new Set(await stored('timeSource'))).toEqual(new Set(['SPREAD']));
});

test.each([
  ['Beast binary', Buffer.from('1a33000000000000a08d4840d6202cc371c32ce0576098'.repeat(9), 'hex')],
  ['AVR frames', '*8D4840D6202CC371C32CE0576098;\n'.repeat(200)],
  ['JSON', '{"now":1,"aircraft":[]}\n'],
  ["a logger's prefix", toFileContent(LINES.map((text) => `2024-05-01T12:00:00Z,${text}`))],
  ['A spreadsheet may have rewritten the times', toFileContent([line({ generated: '5/1/2024,00:15.4' })])],
  ['another separator', toFileContent(LINES).replaceAll(',', ';')],
  ['UTF-16', Buffer.from(`\uFEFF${toFileContent(LINES)}`, 'utf16le')],
  ['a tar archive', gzipSync(`${'roof.sbs'.padEnd(257, '\0')}${'ustar'.padEnd(255, '\0')}${toFileContent(LINES)}`)],
  ['damaged gzip', gzipSync(toFileContent(LINES)).subarray(0, -20)],
])('a file that is something else stores nothing, and the error says "%s"', async (cause, content) => {
  await expect(importContent(content)).rejects.toThrow(cause);
  expect(await stored()).toEqual([]);
});
