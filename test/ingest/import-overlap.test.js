import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { liveLine } from '../../ingest/delivery/batch.js';
import { logDestination } from '../../ingest/delivery/log-destination.js';
import { digest } from '../../ingest/digest.js';
import { createImportDestination } from '../../ingest/import/import-destination.js';
import { LEASE_DURATION_MS } from '../../ingest/import/import-registry.js';
import { receiverHeaders } from '../../ingest/raw-entry.js';
import { importSummary } from '../../src/cli/input/import-summary.js';
import { PAUSED_KEY } from '../../src/log/log.js';
import { DAY_MS, floorTo, HOUR_MS } from '../../src/model/period.js';
import { ALL_TIME } from '../../src/store/fragments.js';
import { findMessages } from '../../src/store/messages/find-messages.js';
import { useServers } from '../server/test-server.js';
import { describeWithRecordings, recordingPath } from '../support/recordings.js';
import { until } from '../support/until.js';
import { line } from '../transform/example-lines.js';
import { importInto, toFileContent } from './import-content.js';

const { services } = useServers();
/** TEST_OVERLAP_RUNS=500 gives the long run. */
const RUN_COUNT = Number(process.env.TEST_OVERLAP_RUNS ?? 15);
/** Recent, so that the raw log can hold a live feed's lines of that time. */
const START_MS = floorTo(Date.now() - 2 * HOUR_MS, HOUR_MS);
const getTimeMs = (index) => START_MS + index * 250;
const createLines = (count, fields) =>
  Array.from({ length: count }, (_, index) => line({ wallMs: getTimeMs(index), ground: 0, ...fields }));
const LINES = createLines(100);

let receiverCount = 0;
let receiver;
const useNewReceiver = () => void (receiver = `receiver-${receiverCount++}`);
beforeEach(useNewReceiver);

async function readStoredLines() {
  const page = { period: ALL_TIME, filter: { receiverIds: [receiver] }, newestFirst: false, after: null };
  const messages = await findMessages(services.store.reader(), { ...page, limit: 1_000_000 });
  return messages.map(({ raw }) => raw);
}

const expectStored = async (lines) => expect((await readStoredLines()).sort()).toEqual(lines.toSorted());
const getDestination = () => logDestination(services.log, receiverHeaders({ id: receiver }));

/** Sends lines as a feed does that reads each at the time of its timestamp. */
function feedLines(lines, firstIndex) {
  const batch = lines.map((text, index) => liveLine(Buffer.from(text), getTimeMs(firstIndex + index)));
  return getDestination().send({ lines: batch, origin: null });
}

/** Stores what release 0.1.0 stores for a prefix of LINES: numbered lines, and an imprint but no import record. */
async function importAsFirstRelease(firstIndex, endIndex) {
  const lines = LINES.slice(firstIndex, endIndex);
  const source = digest(lines[0]);
  const hash = createHash('sha256').update(lines.join('')).digest('base64url').slice(0, 16);
  const imprint = { firstTimeMs: getTimeMs(firstIndex), marks: [[lines.length, hash]] };
  await services.log.control.set(`imprint/${digest(receiver, source)}`, imprint);
  await getDestination().send({
    lines: lines.map((text, index) => ({
      ...liveLine(Buffer.from(text), Date.now()),
      timeMs: getTimeMs(firstIndex + index),
    })),
    origin: { source, firstSequence: 0 },
  });
}

/** Up to five pieces that cover a file, as fractions of it, in random order. */
const pieceListArbitrary = fc
  .array(
    fc.record({
      cut: fc.nat(1000),
      before: fc.nat(300),
      after: fc.nat(300),
      startByte: fc.option(fc.nat(200), { freq: 2 }),
      endByte: fc.option(fc.nat(200), { freq: 2 }),
      lineEnd: fc.constantFrom('\n', '\r\n'),
      isGzip: fc.boolean(),
      order: fc.nat(),
    }),
    { minLength: 2, maxLength: 5 },
  )
  .map((pieces) => pieces.toSorted((a, b) => a.cut - b.cut));

/** Each piece overlaps the next by at least `minOverlap` complete lines, and may begin and end within a line. */
function cutIntoFiles(lines, pieces, minOverlap) {
  const toIndex = (permille) => Math.floor((permille * lines.length) / 1000);
  const files = pieces.map(({ cut, before, after, startByte, endByte, lineEnd, isGzip, order }, index) => {
    const first = index === 0 ? 0 : Math.max(0, toIndex(cut) - toIndex(before) - minOverlap);
    const end = toIndex(pieces[index + 1]?.cut ?? 1000) + toIndex(after) + minOverlap;
    const [previous, next] = [lines[first - 1], lines[end]];
    const head = previous && startByte !== null ? previous.slice(1 + (startByte % previous.length)) + lineEnd : '';
    const tail = next && endByte !== null ? next.slice(0, endByte % next.length) : '';
    const content = head + lines.slice(first, end).join(lineEnd) + lineEnd + tail;
    return { first, end, order, content: isGzip ? gzipSync(content) : content };
  });
  // Two pieces that share nothing but copies of one line cannot be distinguished from two that adjoin.
  const isDecidable = (a, b) =>
    [a.end, a.end + 1].every((end) => b.first < a.first || new Set(lines.slice(b.first, end)).size !== 1);
  fc.pre(files.every((a) => files.every((b) => isDecidable(a, b))));
  return files.toSorted((a, b) => a.order - b.order).map(({ content }) => content);
}

/** A cut in the last field leaves a valid line, which is stored in place of the complete one. */
const stripLastFields = (lines) => lines.map((text) => text.split(',', 21).join()).sort();

describe.each([
  ['the store', () => services],
  ['the raw log alone', () => ({ log: services.log, store: null })],
])('compared with %s', (_, getBackend) => {
  const importContent = (content, options) => importInto(getBackend(), content, { receiver, ...options });
  const importLines = (lines, options) => importContent(toFileContent(lines), options);

  test('overlapping pieces give the lines of the complete file, in any order and with any cut', async () => {
    const stepArbitrary = fc.record({
      advanceMs: fc.constantFrom(0, 0, 1, 40, 700, 3000),
      delayMs: fc.constantFrom(0, 0, 0, 0, 300),
      copyCount: fc.constantFrom(1, 1, 1, 2, 4),
      isMalformed: fc.nat(19).map((value) => value === 0),
    });
    const linesArbitrary = fc.array(stepArbitrary, { minLength: 30, maxLength: 80 }).map((steps) => {
      let wallMs = START_MS;
      return steps.flatMap(({ advanceMs, delayMs, copyCount, isMalformed }, altitude) => [
        ...Array(copyCount).fill(line({ wallMs: (wallMs += advanceMs) - delayMs, altitude, ground: -1 })),
        ...(isMalformed ? [`MSG,3,damaged ${altitude},,,,,,,,,,,,,,,,,,,,,x`] : []),
      ]);
    });
    await fc.assert(
      fc.asyncProperty(linesArbitrary, pieceListArbitrary, async (lines, pieces) => {
        useNewReceiver();
        const files = cutIntoFiles(lines, pieces, 4);
        for (const content of files) await importContent(content);
        expect(stripLastFields(await readStoredLines())).toEqual(stripLastFields(lines));
        expect((await importContent(files[0])).storedCount).toBe(0);
      }),
      { seed: 8, numRuns: RUN_COUNT, endOnFailure: true },
    );
  });

  test.each([
    ['a later start', '0-60 40-100'],
    ['an earlier start', '40-100 0-60'],
    ['a piece inside another', '0-100 41-43'],
    ['a piece around another', '41-43 0-100'],
    ['a piece that bridges two', '0-30 70-100 20-80'],
    ['an older, shorter copy', '0-100 0-50'],
    ['an overlap of one line', '0-50 49-100'],
    ['pieces that adjoin within a second', '0-30 62-100 30-62'],
  ])('%s stores each line once', async (_name, ranges) => {
    for (const range of ranges.split(' ')) await importLines(LINES.slice(...range.split('-').map(Number)));
    await expectStored(LINES);
  });

  test('the counts name the stored, the skipped and the partial lines', async () => {
    await importLines(LINES.slice(0, 60));
    const content = toFileContent([LINES[39].slice(9), ...LINES.slice(40, 99)]) + LINES[99].slice(0, 9);
    expect(await importContent(content)).toMatchObject({ storedCount: 39, skippedCount: 20, partialCount: 2 });
  });

  const [x, y, z] = [1, 2, 3].map((altitude) => line({ wallMs: getTimeMs(50), altitude }));
  test.each([
    ['inside a run of identical lines', [x, x], [x, x, x], 2],
    ['between equal lines that are not adjacent', [x, y], [x, z], 0],
  ])('pieces that adjoin %s lose no line, in either order', async (_name, end, start, ambiguousCount) => {
    const pieces = [
      [...LINES.slice(0, 50), ...end],
      [...start, ...LINES.slice(51)],
    ];
    for (const [first, second] of [pieces, pieces.toReversed()]) {
      useNewReceiver();
      await importLines(first);
      expect(await importLines(second)).toMatchObject({ skippedCount: 0, ambiguousCount });
      await expectStored(pieces.flat());
    }
  });

  test.each([
    ['other lines', createLines(100, { altitude: 500 }).slice(40), {}],
    ['one changed line', LINES.slice(20).with(20, line({ wallMs: getTimeMs(40), altitude: 1 })), {}],
    ['no timestamps', [line({ generated: ',' })], { during: { fromMs: START_MS, toMs: START_MS + HOUR_MS } }],
  ])('a recording of the same period with %s is rejected, and stores nothing', async (_name, lines, options) => {
    await importLines(LINES.slice(0, 60));
    await expect(importLines(lines, options)).rejects.toThrow('overlap cannot be established');
    await expectStored(LINES.slice(0, 60));
  });

  test('recordings without timestamps may adjoin, but not overlap', async () => {
    const lines = createLines(60, { generated: ',' }).map((text, index) => text.replace('4CA2D6', 400_000 + index));
    const getOptions = (from, to) => ({ during: { fromMs: getTimeMs(from), toMs: getTimeMs(to) } });
    await importLines(lines.slice(0, 30), getOptions(0, 30));
    await expect(importLines(lines.slice(25), getOptions(25, 60))).rejects.toThrow('has no timestamps');
    await importLines(lines.slice(30), getOptions(30, 60));
    await expectStored(lines);
  });

  test('pieces overlap although a line beyond the cut has a timestamp from minutes earlier', async () => {
    const lines = createLines(1000).with(900, line({ wallMs: getTimeMs(300), altitude: 1 }));
    await importLines(lines.slice(400));
    await importLines(lines.slice(0, 800));
    await expectStored(lines);
  });

  test('a recording with a gap does not conflict with the lines stored in that gap', async () => {
    const [before, after] = [-DAY_MS, HOUR_MS].map((shiftMs) => line({ wallMs: START_MS + shiftMs }));
    await importLines(LINES);
    await importLines([before, after]);
    await expectStored([before, ...LINES, after]);
  });

  test('a recording fills the outages of a live feed, and the feed those of the recording', async () => {
    await feedLines(LINES.slice(10, 40), 10);
    await feedLines(LINES.slice(60, 90), 60);
    expect(await importLines(LINES.toSpliced(70, 10))).toMatchObject({ storedCount: 40, skippedCount: 50 });
    await expectStored(LINES);
  });

  test('a recording that differs from the live feed in the same seconds is rejected', async () => {
    await feedLines(LINES, 0);
    await expect(importLines(createLines(100, { altitude: 500 }))).rejects.toThrow('has different lines');
    await expectStored(LINES);
  });

  test('recordings that release 0.1.0 imported are matched, extended and repeated', async () => {
    await importAsFirstRelease(10, 30);
    await importAsFirstRelease(60, 80);
    expect(await importLines(LINES.slice(20, 70))).toMatchObject({ storedCount: 30 });
    expect(await importLines(LINES.slice(10, 30))).toMatchObject({ storedCount: 0 });
    expect(await importLines(LINES.slice(60))).toMatchObject({ storedCount: 20 });
    await importLines(LINES.slice(0, 15));
    await expectStored(LINES);
  });

  test('lines that the transform has not reached are matched', async () => {
    await importLines(LINES.slice(0, 30));
    await services.log.control.set(PAUSED_KEY, true);
    try {
      await importLines(LINES.slice(20, 60));
      expect(await importLines(LINES.slice(10))).toMatchObject({ storedCount: 40 });
    } finally {
      await services.log.control.set(PAUSED_KEY, false);
    }
    await until(async () => (await readStoredLines()).length >= LINES.length);
    await expectStored(LINES);
  });

  test('an import that fails midway is completed by a retry, also after another has overlapped it', async () => {
    await importLines(LINES.slice(20, 40));
    const fault = (send) => (batch) => send(batch).then(() => Promise.reject(new Error('killed')));
    await expect(importLines(LINES, { fault })).rejects.toThrow('killed');
    await importLines(LINES.slice(10, 70));
    await importLines(LINES);
    await expectStored(LINES);
  });

  test('overlapping imports that run concurrently store each line once', async () => {
    await Promise.all([0, 20, 40].map((first) => importLines(LINES.slice(first, first + 60))));
    await expectStored(LINES);
  });

  test('an overlap of several pages is matched', async () => {
    const lines = createLines(10_000);
    await importLines(lines.slice(0, 9000));
    expect(await importLines(lines.slice(500))).toMatchObject({ storedCount: 1000, skippedCount: 8500 });
  });
});

test.each([0, 50])(
  'concurrent imports that share a first line and then differ lose no line, with %i lines stored before',
  async (storedCount) => {
    const lines = createLines(400);
    const importLines = (selected) => importInto(services, toFileContent(selected), { receiver });
    if (storedCount > 0) await importLines(lines.slice(0, storedCount));
    const recordings = [lines.slice(0, 300), [...lines.slice(0, 100), ...lines.slice(300)]];
    const results = await Promise.allSettled(recordings.map(importLines));

    const rejections = results.filter(({ status }) => status === 'rejected');
    expect(rejections.length).toBeLessThan(2);
    for (const { reason } of rejections) expect(reason.message).toContain('Nothing was stored');
    await expectStored([...new Set(recordings.filter((_, index) => results[index].status === 'fulfilled').flat())]);
  },
);

test.each([
  [0, false],
  [40, true],
  [100, false],
])('after a live feed has stored up to line %i of 100, the summary warns of a backlog: %s', async (end, isExpected) => {
  if (end > 0) await feedLines(LINES.slice(10, end), 10);
  const tally = await importInto(services, toFileContent(LINES), { receiver });
  const summary = importSummary({ recording: { name: 'recording.sbs' }, headingCount: 0 }, tally);
  expect(summary.match(/Warning: .* at (\S+Z)/)?.[1]).toBe(
    isExpected ? new Date(getTimeMs(end - 1)).toISOString() : undefined,
  );
});

test('a recording that alternates with the stored lines too often is rejected', async () => {
  const lines = createLines(2100);
  await importInto(services, toFileContent(lines.filter((_, index) => index % 2)), { receiver });
  await expect(importInto(services, toFileContent(lines), { receiver })).rejects.toThrow('over 1,000 times');
});

test('an expired lease is lost only if another import has used its period', async () => {
  const destination = createImportDestination(services, receiverHeaders({ id: receiver }), 'test');
  const period = { fromMs: START_MS, toMs: START_MS + HOUR_MS };
  const contentHash = 'content';
  const { acquiredAtMs } = await destination.acquireLease('stalled', { period, contentHash });
  expect(await destination.acquireLease('other', { period, contentHash })).toBeNull();

  const getRealNow = Date.now;
  const now = jest.spyOn(Date, 'now').mockImplementation(() => getRealNow() + LEASE_DURATION_MS);
  try {
    expect(await destination.renewLease('stalled', { period, acquiredAtMs, contentHash })).toBe(true);
    now.mockImplementation(() => getRealNow() + 2 * LEASE_DURATION_MS);
    await importInto(services, toFileContent(LINES), { receiver });
    expect(await destination.renewLease('stalled', { period, acquiredAtMs, contentHash })).toBe(false);
  } finally {
    now.mockRestore();
  }
});

describeWithRecordings('real recordings', () => {
  test.each([
    ['readsb-ultrafeeder-2026.sbs', 'UTC'],
    ['florida-beast.sbs', 'UTC'],
    ['mlat-client-ext-california-2016.sbs', 'UTC'],
    ['malcolmrobb-japan-2022.sbs', 'Asia/Tokyo'],
    ['bangladesh-chittagong.sbs.gz', 'UTC'],
  ])('overlapping pieces of %s give the lines of the complete file', async (name, timezone) => {
    const bytes = readFileSync(recordingPath(name));
    const text = (name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
    const lines = text.split(/[\r\n]+/, 8000).filter(Boolean);
    await fc.assert(
      fc.asyncProperty(pieceListArbitrary, async (pieces) => {
        useNewReceiver();
        for (const content of cutIntoFiles(lines, pieces, 10))
          await importInto(services, content, { receiver, timezone });
        expect(stripLastFields(await readStoredLines())).toEqual(stripLastFields(lines));
      }),
      { seed: 8, numRuns: Math.ceil(RUN_COUNT / 12), endOnFailure: true },
    );
  });
});

// Runs last, because it empties the raw log.
test('once the raw records have expired, only the store can establish an overlap', async () => {
  const logOnly = { log: services.log, store: null };
  const importRange = (backend, first, end) =>
    importInto(backend, toFileContent(LINES.slice(first, end)), { receiver });
  await importRange(logOnly, 0, 60);
  await services.log.expire(Date.now() + 1);
  await expect(importRange(logOnly, 20, 80)).rejects.toThrow('Import with --druid or --server');
  expect(await importRange(logOnly, 0, 60)).toMatchObject({ storedCount: 0 });
  expect(await importRange(logOnly, 60, 70)).toMatchObject({ storedCount: 10 });
  expect(await importRange(services, 20, 100)).toMatchObject({ storedCount: 30 });
  await expectStored(LINES);
});
