import type { Extent } from '../../log/log.js';
import { ContrailError } from '../../model/contrail-error.js';
import { MESSAGE_STATUSES } from '../../model/message.js';
import type { Clock } from '../../model/period.js';
import { ALL_TIME, column, table } from '../fragments.js';
import { type OffsetSpan, timesOfIntake, touchesSpan } from '../messages/offset-span.js';
import { sql } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';
import { compareBlock, type Sources } from './compare-block.js';
import { countExpired } from './count-expired.js';
import { findDueOffsets } from './find-due-offsets.js';
import { findLosses } from './find-losses.js';
import { findStrays } from './find-strays.js';
import { coverOffsets, type Ledger, type LedgerScope, type OffsetRange, type Tally } from './ledger.js';
import { type Block, BLOCK_OFFSETS, noCounts, summariseBlocks } from './offset-blocks.js';
import { countRawOffsets } from './raw-offset-counts.js';

/** Records are read one by one only where blocks disagree. This many take about a minute. */
const MAX_COMPARED_OFFSETS = 5_000_000;
/** Read in a few seconds: as much as is counted of a backlog, or compared where no balance can come of it. */
const GLANCE_OFFSETS = 250_000;
/** A lost segment whose records lay between those of another leaves a range for every other offset. */
const MAX_RANGES = 10_000;
const MAX_DESCRIBED_HOLES = 10;

/**
 * Reconciles the raw log with the message table. `scope.during` narrows the counts and findings but not the scan: a
 * record that the store has lost can be at any offset, and only the record itself gives its message time.
 */
export async function drawUpLedger(sources: Sources, clock: Clock, scope: LedgerScope): Promise<Ledger> {
  const { recorded, during } = scope;
  const { log, reader, freshnessMs } = sources;
  const checkedAtMs = clock();
  const whole = await log.extent();
  const strays = recorded ? [] : await findStrays(log, reader, whole, during);
  const extent = recorded ? await log.extent(recorded) : whole;
  const dueOffsets = await findDueOffsets(log, extent, freshnessMs > 0 ? checkedAtMs - freshnessMs : null);
  const doubtBefore = await findDoubt(reader);

  const tally: Tally = {
    offsets: [],
    raw: 0,
    stored: noCounts(),
    inTransit: 0,
    expired: await countExpired(reader, whole, scope),
    retired: 0,
    // Their stamps are gone with them, so no range has them.
    missing: recorded ? [] : await findLosses(log, whole),
    doubled: [],
    holes: [],
  };
  const blocks = await findBlocks(sources, extent, dueOffsets, scope);
  const effortOf = ({ span, isExact }: Block): number =>
    isExact || span.firstOffset >= dueOffsets.get(span.partition)! ? 0 : span.endOffset - span.firstOffset;
  const isTooMuch = blocks.reduce((sum, block) => sum + effortOf(block), 0) > MAX_COMPARED_OFFSETS;

  let allowance = isTooMuch || doubtBefore !== null ? GLANCE_OFFSETS : MAX_COMPARED_OFFSETS;
  let isCut = false;
  for (const block of blocks) {
    allowance -= effortOf(block);
    isCut = allowance < 0 || tally.missing.length + tally.doubled.length >= MAX_RANGES;
    if (isCut) break;
    const { partition, firstOffset, endOffset } = block.span;
    if (!during) coverOffsets(tally.offsets, { partition, firstOffset, lastOffset: endOffset - 1 });
    if (block.isExact) addExact(block, tally);
    else await compareBlock(sources, block, dueOffsets.get(partition)!, during, tally);
  }
  tally.doubled.push(...strays);
  const { holes: _holes, ...counts } = tally;
  return { ...counts, ...judge(tally, scope, doubtBefore ?? (await findDoubt(reader)), isCut), checkedAtMs };
}

/** The blocks of each partition in turn, up to a glance into its backlog. */
async function findBlocks(
  { reader, isEmbedded }: Sources,
  { epoch, partitions }: Extent,
  dueOffsets: Map<number, number>,
  { recorded, during }: LedgerScope,
): Promise<Block[]> {
  const found: Block[][] = [];
  for (const { partition, firstOffset, endOffset } of partitions.filter((held) => held.firstOffset < held.endOffset)) {
    const span = { epoch, partition, firstOffset, endOffset };
    const dueOffset = dueOffsets.get(partition)!;
    const likely = recorded ? await timesOfIntake(reader, touchesSpan(span), true) : null;
    let blocks = await summariseBlocks(reader, span, likely ?? ALL_TIME, during);
    // Intake only narrows the search: it may itself lack the rows that seem to be missing.
    if (likely && blocks.some((block) => !block.isExact && block.span.firstOffset < dueOffset)) {
      blocks = await summariseBlocks(reader, span, ALL_TIME, during);
    }
    if (isEmbedded) blocks = await markRawHoles(reader, span, blocks);
    const storedEnd = blocks.findLast((block) => block.period !== null)?.span.endOffset ?? firstOffset;
    found.push(blocks.filter((block) => block.span.firstOffset < Math.max(dueOffset, storedEnd) + GLANCE_OFFSETS));
  }
  return found.flat();
}

/** The message table can agree with a block's offsets although the embedded log has lost some of their records. */
async function markRawHoles(reader: Reader, span: OffsetSpan, blocks: Block[]): Promise<Block[]> {
  const rawCounts = await countRawOffsets(reader, span, BLOCK_OFFSETS);
  return blocks.map((block) => {
    const { firstOffset, endOffset } = block.span;
    const isComplete = rawCounts.get(Math.floor(firstOffset / BLOCK_OFFSETS)) === endOffset - firstOffset;
    return { ...block, isExact: block.isExact && isComplete };
  });
}

function addExact({ counts, counted }: Block, tally: Tally): void {
  if (counted) coverOffsets(tally.offsets, counted);
  for (const status of MESSAGE_STATUSES) {
    tally.raw += counts[status];
    tally.stored[status] += counts[status];
  }
}

/** Why the store's answers may be short at present, such as a segment that is not loaded. */
async function findDoubt(reader: Reader): Promise<string | null> {
  try {
    await reader.rows(sql`SELECT ${column('offset')} AS "offset" FROM ${table(MESSAGES, ALL_TIME)} LIMIT 1`);
    return null;
  } catch (error) {
    if (error instanceof ContrailError && error.code === 'UNAVAILABLE') return error.message;
    throw error;
  }
}

function judge(
  tally: Tally,
  scope: LedgerScope,
  doubt: string | null,
  isCut: boolean,
): Pick<Ledger, 'outcome' | 'reason'> {
  const { missing, doubled, holes } = tally;
  const caveats = [doubt, isCut && 'The comparison stopped where "offsets" ends.'].filter(Boolean);
  // A store that is short can seem to lack records, but never to have too many.
  if (doubt !== null && doubled.length === 0) return { outcome: 'UNVERIFIABLE', reason: caveats.join(' ') };
  if (missing.length > 0 || doubled.length > 0) {
    const finding = `Records missing from the store: ${sizeOf(missing)}. Stored too often: ${sizeOf(doubled)}.`;
    return { outcome: 'UNBALANCED', reason: [finding, ...describeHoles(holes), ...caveats].join(' ') };
  }
  if (!isCut) {
    const reason = tally.raw + tally.expired + tally.retired === 0 ? describeEmptyScope(scope) : null;
    return { outcome: reason === null ? 'BALANCED' : 'UNVERIFIABLE', reason };
  }
  const problem = `Over ${MAX_COMPARED_OFFSETS} offsets would have to be compared one by one.`;
  throw new ContrailError('LIMIT_EXCEEDED', `${problem} Narrow "recorded".`);
}

function describeHoles(holes: OffsetRange[]): string[] {
  if (holes.length === 0) return [];
  const listed = holes
    .slice(0, MAX_DESCRIBED_HOLES)
    .map(({ firstOffset, lastOffset }) =>
      firstOffset === lastOffset ? firstOffset : `${firstOffset} to ${lastOffset}`,
    );
  const rest = holes.length > MAX_DESCRIBED_HOLES ? ', and more' : '';
  return [`Records missing from the raw log: ${sizeOf(holes)}, at offsets ${listed.join(', ')}${rest}.`];
}

/** Null without a range: an empty log is balanced. */
function describeEmptyScope({ recorded, during }: LedgerScope): string | null {
  if (!recorded && !during) return null;
  const advice = recorded
    ? '"recorded" is when a line was received or imported; "during" selects by message time.'
    : 'No message has a time within "during".';
  return `The range is empty, so nothing was reconciled. ${advice}`;
}

function sizeOf(ranges: OffsetRange[]): number {
  return ranges.reduce((sum, range) => sum + range.lastOffset - range.firstOffset + 1, 0);
}
