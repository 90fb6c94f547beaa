import type { Extent, Log } from '../../src/log/log.js';
import { SOURCE_HEADER } from '../../src/log/raw-record.js';
import { mergeRanges } from '../../src/log/sequence-ranges.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import { DAY_MS, MINUTE_MS, overlaps, type Period, SECOND_MS } from '../../src/model/period.js';
import { readHeaders } from '../transform/read-headers.js';
import { coalescePeriods, CoveredPeriods, getEnclosingPeriod, padPeriod } from './covered-periods.js';
import type { Imprint } from './import-destination.js';
import { IMPORT_RECORD_PREFIX, type ImportRecord, IMPRINT_PREFIX } from './import-registry.js';
import { JITTER_MS } from './recording-clock.js';

/** Offsets of one partition of the raw log, up to but not including `endOffset`. */
export interface RawSpan {
  partition: number;
  firstOffset: number;
  endOffset: number;
}

/** The transform dates a live line up to 14 minutes before its record's timestamp. */
const LIVE_DELAY_MS = 15 * MINUTE_MS;
/** Recordings that adjoin share a boundary second, and their periods are accurate to another. */
const BOUNDARY_MS = 2 * SECOND_MS;

/**
 * Without a store to query: the spans of the raw log that can hold the receiver's lines in `periods`, imported or live.
 * Throws if an import that overlaps `periods` has expired from the log, since its lines cannot be compared.
 */
export async function findRawSpans(
  log: Log,
  extent: Extent,
  receiverId: string,
  ownSource: string,
  periods: readonly Period[],
): Promise<RawSpan[]> {
  const enclosing = getEnclosingPeriod(periods);
  const spans = await findLiveSpans(log, extent, padPeriod(enclosing, LIVE_DELAY_MS));
  const records = await listImportRecords(log, extent, enclosing.toMs);
  const findOverlap = (record: ImportRecord, marginMs: number): Period | undefined =>
    record.periods.find((other) => periods.some((period) => overlaps(padPeriod(other, marginMs), period)));

  for (const [source, record] of records) {
    if (source === ownSource || record.receiverId !== receiverId || !findOverlap(record, JITTER_MS)) continue;
    const overlap = hasExpired(record, extent) && findOverlap(record, -BOUNDARY_MS);
    if (overlap) {
      const [from, to] = [overlap.fromMs, overlap.toMs].map((timeMs) => new Date(timeMs).toISOString());
      throw new ContrailError(
        'BAD_USER_INPUT',
        `The recording overlaps an import of ${from} to ${to} whose records have expired from the raw topic, so ` +
          'their lines cannot be compared. Nothing was stored. Import with --druid or --server, while Druid is available.',
      );
    }
    spans.push(...getRecordSpans(record, extent));
  }
  // The log deduplicates the source's own lines. They matter only for counting lines that another source has too.
  const ownRecord = records.get(ownSource);
  if (ownRecord && spans.length > 0) spans.push(...getRecordSpans(ownRecord, extent));

  return extent.partitions.flatMap(({ partition }) =>
    mergeRanges(
      spans.filter((span) => span.partition === partition).map((span) => [span.firstOffset, span.endOffset]),
    ).map(([firstOffset, endOffset]) => ({ partition, firstOffset, endOffset })),
  );
}

async function findLiveSpans(log: Log, extent: Extent, recorded: Period): Promise<RawSpan[]> {
  // A search by timestamp reads ahead in each partition, which a recording that is older than the log does not need.
  const firstTimestampsMs = await Promise.all(
    extent.partitions.map(async ({ partition, firstOffset, endOffset }) => {
      for await (const [record] of log.readRaw(partition, firstOffset, endOffset))
        if (record) return record.timestampMs;
      return Infinity;
    }),
  );
  if (Math.min(...firstTimestampsMs) > recorded.toMs + DAY_MS) return [];
  return (await log.extent(recorded)).partitions.filter(({ firstOffset, endOffset }) => firstOffset < endOffset);
}

function hasExpired({ epoch, firstOffsets }: ImportRecord, extent: Extent): boolean {
  if (epoch !== extent.epoch || !firstOffsets) return true;
  return extent.partitions.some(({ partition, firstOffset }) => (firstOffsets[partition] ?? Infinity) < firstOffset);
}

function getRecordSpans({ epoch, firstOffsets, endOffsets }: ImportRecord, extent: Extent): RawSpan[] {
  if (epoch !== extent.epoch) return [];
  return extent.partitions.map(({ partition, firstOffset, endOffset }) => ({
    partition,
    firstOffset: Math.max(firstOffset, firstOffsets?.[partition] ?? 0),
    endOffset: endOffsets ? (endOffsets[partition] ?? 0) : endOffset,
  }));
}

/** By scoped source. Imprints without a record are indexed first, if one of them starts before `toMs`. */
async function listImportRecords(log: Log, extent: Extent, toMs: number): Promise<Map<string, ImportRecord>> {
  const listBySource = async <Value>(prefix: string): Promise<[string, Value][]> =>
    (await log.control.list<Value>(prefix)).map(([key, value]) => [key.slice(prefix.length), value]);
  const imprints = await listBySource<Imprint>(IMPRINT_PREFIX);
  const records = new Map(await listBySource<ImportRecord>(IMPORT_RECORD_PREFIX));
  const unindexed = imprints.filter(([source]) => !records.has(source));
  if (unindexed.every(([, { firstTimeMs }]) => firstTimeMs > toMs + JITTER_MS)) return records;

  for (const [source, record] of await indexImports(log, extent, new Map(unindexed))) {
    await log.control.set(IMPORT_RECORD_PREFIX + source, record);
    records.set(source, record);
  }
  return records;
}

/** An imprint, which is all that release 0.1.0 stores, has no receiver, end time or offsets. One scan finds them. */
async function indexImports(
  log: Log,
  { epoch, partitions }: Extent,
  imprints: ReadonlyMap<string, Imprint>,
): Promise<[string, ImportRecord][]> {
  const scans = new Map(
    Array.from(imprints, ([source, { marks }]) => [
      source,
      {
        receiverId: null as string | null,
        missingCount: marks.at(-1)?.[0] ?? 0,
        covered: new CoveredPeriods(),
        firstOffsets: partitions.map(({ endOffset }) => endOffset),
        endOffsets: partitions.map(() => 0),
      },
    ]),
  );
  for (const { partition, firstOffset, endOffset } of partitions) {
    for await (const records of log.readRaw(partition, firstOffset, endOffset)) {
      for (const { headers, offset } of records) {
        const scan = scans.get(String(headers.findLast(({ key }) => key === SOURCE_HEADER)?.value));
        if (!scan) continue;
        const { receiverId, settledMs } = readHeaders(headers);
        scan.receiverId = receiverId;
        scan.missingCount--;
        if (Number.isFinite(settledMs)) scan.covered.add(settledMs);
        scan.firstOffsets[partition] = Math.min(scan.firstOffsets[partition], offset);
        scan.endOffsets[partition] = offset + 1;
      }
    }
  }

  const isTrimmed = partitions.some(({ firstOffset }) => firstOffset > 0);
  return Array.from(scans, ([source, { receiverId, missingCount, covered, firstOffsets, endOffsets }]) => {
    const { firstTimeMs } = imprints.get(source)!;
    const found = coalescePeriods([{ fromMs: firstTimeMs, toMs: firstTimeMs + 1 }, ...covered.getPeriods()]);
    const isPartlyExpired = isTrimmed && missingCount > 0;
    const location = isPartlyExpired
      ? { periods: [getEnclosingPeriod(found)], firstOffsets: null }
      : { periods: found, firstOffsets };
    return [source, { ...location, receiverId, startedAtMs: 0, completedLineCount: 0, epoch, endOffsets }];
  });
}
