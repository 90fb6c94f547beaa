import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type DuckDBAppender, type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import type { SequenceRanges } from '../../src/log/sequence-ranges.js';
import { type Period, SECOND_MS } from '../../src/model/period.js';
import { JITTER_MS } from './recording-clock.js';
import type { StoredLine } from './stored-lines.js';

/** A line of the recording that is being imported. */
export interface RecordedLine extends Pick<StoredLine, 'timeMs' | 'hash' | 'hasTimestamp'> {
  index: number;
}

export interface Match {
  /** The indexes of the recording's lines that another source has stored. At most `maxRangeCount + 1` ranges. */
  storedRanges: SequenceRanges;
  /** Identical lines at a cut, which may be an overlap or a repeated transmission. They are not in `storedRanges`. */
  ambiguousCount: number;
}

/** DuckDB spills to the temporary directory beyond this. */
const MEMORY_LIMIT = '192MB';
/** The order of more lines with one timestamp is not compared, because that takes quadratic time. */
const MAX_BOUNDARY_LINES = 10_000;
/** From this fraction of repeated lines on, one line on both sides of a cut is plausibly a repeat, not an overlap. */
const MIN_REPEAT_FRACTION = 0.01;

const CREATE_TABLES = `
  CREATE TABLE recorded (line_index BIGINT, time_ms BIGINT, hash BIGINT, has_timestamp BOOLEAN);
  CREATE TABLE stored (time_ms BIGINT, hash BIGINT, is_dated BOOLEAN, is_live BOOLEAN, is_own BOOLEAN,
    source BIGINT, sequence BIGINT);
  CREATE TABLE covered (from_ms BIGINT, to_ms BIGINT)`;

/**
 * Lines are compared as multisets: if n copies of a line are stored, its first n copies in the recording are skipped.
 * A line that only the recording's own source has is sent again, and the log deduplicates it by its sequence number.
 */
const MATCH_DATED_LINES = `
  CREATE TABLE matched AS
  SELECT line_index, time_ms, hash, copy_number, coalesce(is_shared, false) AS is_shared,
    copy_count IS NULL AS is_new, coalesce(is_shared AND copy_number <= copy_count, false) AS is_stored
  FROM (
    SELECT *, row_number() OVER (PARTITION BY time_ms, hash ORDER BY line_index) AS copy_number
    FROM recorded WHERE has_timestamp
  ) LEFT JOIN (
    SELECT time_ms, hash, count(*) AS copy_count, bool_or(NOT is_own) AS is_shared
    FROM stored WHERE is_dated GROUP BY ALL
  ) USING (time_ms, hash)`;

/**
 * A line without a timestamp has the time of the preceding line, which a cut can remove. So such lines are matched by
 * hash alone, within the recording's period, and only if dated lines have established an overlap.
 */
const SELECT_STORED_UNDATED = `
  WITH bounds AS (
    SELECT min(time_ms) AS first_ms, max(time_ms) AS last_ms, arg_min(has_timestamp, line_index) AS starts_dated
    FROM recorded
  ), preceding AS (
    SELECT max(time_ms) AS preceding_ms FROM stored, bounds WHERE is_dated AND time_ms < first_ms AND NOT starts_dated
  )
  SELECT line_index
  FROM (
    SELECT *, row_number() OVER (PARTITION BY hash ORDER BY line_index) AS copy_number
    FROM recorded WHERE NOT has_timestamp
  ) JOIN (
    SELECT hash, count(*) AS copy_count FROM stored, bounds, preceding
    WHERE NOT is_dated AND (is_live OR time_ms BETWEEN coalesce(preceding_ms, first_ms) AND last_ms)
    GROUP BY hash HAVING bool_or(NOT is_own)
  ) USING (hash)
  WHERE copy_number <= copy_count AND EXISTS (FROM matched WHERE is_stored)`;

/** How far timestamps step back on either side. A longer step is a stray date, and not jitter. */
const SELECT_JITTER = `
  SELECT coalesce(max(step_ms), 0) FROM (
    SELECT max(time_ms) OVER (ORDER BY line_index ROWS 100 PRECEDING) - time_ms AS step_ms FROM matched
    UNION ALL
    SELECT max(time_ms) OVER (PARTITION BY source ORDER BY sequence ROWS 100 PRECEDING) - time_ms
    FROM stored WHERE is_dated AND source IS NOT NULL
  ) WHERE step_ms <= ${JITTER_MS}`;

/** Compares a recording with the receiver's stored lines in a temporary database, so that memory stays bounded. */
export class LineComparison {
  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
    /** One for each table: an appender's buffers are freed only by the garbage collector. */
    private readonly appenders: Record<'recorded' | 'stored' | 'covered', DuckDBAppender>,
  ) {}

  static async open(): Promise<LineComparison> {
    const instance = await DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      memory_limit: MEMORY_LIMIT,
      threads: '1',
      temp_directory: join(tmpdir(), `contrail-${randomUUID()}`),
    });
    const connection = await instance.connect();
    await connection.run(CREATE_TABLES);
    return new LineComparison(instance, connection, {
      recorded: await connection.createAppender('recorded'),
      stored: await connection.createAppender('stored'),
      covered: await connection.createAppender('covered'),
    });
  }

  addStoredLines(lines: readonly StoredLine[]): void {
    for (const { timeMs, hash, hasTimestamp, origin, isOwn, sourceHash, sequence } of lines) {
      const isDated = hasTimestamp || origin === 'SPREAD_IMPORT';
      appendRow(this.appenders.stored, [timeMs, hash, isDated, origin === 'LIVE', isOwn, sourceHash, sequence]);
    }
  }

  addRecordedLines(lines: readonly RecordedLine[]): void {
    for (const { index, timeMs, hash, hasTimestamp } of lines) {
      appendRow(this.appenders.recorded, [index, timeMs, hash, hasTimestamp]);
    }
  }

  /** Call it once, after all lines are added. */
  async matchLines(maxRangeCount: number): Promise<Match> {
    this.appenders.recorded.flushSync();
    this.appenders.stored.flushSync();
    await this.connection.run(MATCH_DATED_LINES);
    const ambiguousCount = (await this.#matchBoundary('ASC')) + (await this.#matchBoundary('DESC'));
    const rows = await this.#query(`
      SELECT min(line_index), max(line_index) + 1 FROM (
        SELECT line_index, line_index - row_number() OVER (ORDER BY line_index) AS run
        FROM (SELECT line_index FROM matched WHERE is_stored UNION ALL (${SELECT_STORED_UNDATED}))
      ) GROUP BY run ORDER BY 1 LIMIT ${maxRangeCount + 1}`);
    return { storedRanges: rows.map(([first, end]) => [first, end]), ambiguousCount };
  }

  /**
   * The time of the first stored line that contradicts the recording, or null. Call it after `matchLines`. An imported
   * line does so if it is missing from the recording although `covered` contains it. A live line does so only if the
   * recording has a different line in that second, because a feed and a recorder can both have outages.
   */
  async findConflictMs(covered: readonly Period[]): Promise<number | null> {
    for (const { fromMs, toMs } of covered) appendRow(this.appenders.covered, [fromMs, toMs]);
    this.appenders.covered.flushSync();
    // Measuring the jitter sorts all lines, so it is done only if there is a candidate.
    if ((await this.#findConflictWithin(SECOND_MS)) === null) return null;
    const [[jitterMs]] = await this.#query(SELECT_JITTER);
    return this.#findConflictWithin(SECOND_MS + jitterMs);
  }

  close(): void {
    for (const appender of Object.values(this.appenders)) appender.closeSync();
    this.connection.closeSync();
    this.instance.closeSync();
  }

  /**
   * Where another source shares only the recording's first timestamp (`ASC`) or its last (`DESC`), equal lines may be
   * repeats on both sides of a cut. They overlap only if one sequence ends as the other begins. Returns the number of
   * lines for which that is undecidable.
   */
  async #matchBoundary(direction: 'ASC' | 'DESC'): Promise<number> {
    const selectOutermost = 'SELECT time_ms, is_shared FROM matched';
    const [[boundaryMs] = [null]] = await this.#query(`${selectOutermost} ORDER BY line_index ${direction} LIMIT 1`);
    if (boundaryMs === null) return 0;
    const [[, isNextShared] = [0, 1]] = await this.#query(
      `${selectOutermost} WHERE time_ms <> ${boundaryMs} ORDER BY line_index ${direction} LIMIT 1`,
    );
    if (isNextShared) return 0;

    const otherLines = 'FROM stored WHERE is_dated AND NOT is_own';
    // The other recording must end there, or begin there: at index 0, or at 1 after a partial line.
    const isOtherEdge = direction === 'ASC' ? 'true' : 'min(sequence) <= 1';
    const [[isOneSequence]] = await this.#query(`
      SELECT count(DISTINCT source) = 1 AND count(sequence) = count(*) AND max(sequence) - min(sequence) + 1 = count(*)
        AND count(*) <= ${MAX_BOUNDARY_LINES} AND ${isOtherEdge}
        AND any_value(source) IN (SELECT source ${otherLines} AND time_ms ${direction === 'ASC' ? '<' : '>'} ${boundaryMs})
      ${otherLines} AND time_ms = ${boundaryMs}`);
    if (!isOneSequence) return 0;

    const stored = (
      await this.#query(`SELECT hash ${otherLines} AND time_ms = ${boundaryMs} ORDER BY sequence ${direction}`)
    ).flat();
    const recorded = await this.#query(`
      SELECT hash, line_index FROM matched WHERE time_ms = ${boundaryMs}
      ORDER BY line_index ${direction} LIMIT ${stored.length + 1}`);
    const hashes = recorded.map(([hash]) => hash);
    const overlapCount = countOverlap(stored, hashes);
    const isAmbiguous =
      overlapCount > 0 &&
      hashes.slice(0, overlapCount).every((hash) => hash === hashes[0]) &&
      (overlapCount > 1 || hashes[1] === hashes[0] || stored.at(-2) === hashes[0] || (await this.#hasRepeats()));

    const storedIndexes = isAmbiguous ? [] : recorded.slice(0, overlapCount).map(([, index]) => index);
    await this.connection.run(
      `UPDATE matched SET is_stored = line_index IN (${[-1, ...storedIndexes].join()}) WHERE time_ms = ${boundaryMs}`,
    );
    return isAmbiguous ? overlapCount : 0;
  }

  /**
   * Ignores `marginMs` at each end of a covered period. It also ignores, whatever their time, the lines that their
   * source has before the recording's first line or after its last.
   */
  async #findConflictWithin(marginMs: number): Promise<number | null> {
    const selectSequence = (aggregate: 'min' | 'max', direction: 'ASC' | 'DESC'): string => `
      SELECT source, ${aggregate}(sequence) AS sequence
      FROM stored JOIN (FROM matched ORDER BY line_index ${direction} LIMIT 1) USING (time_ms, hash) GROUP BY source`;
    const [[conflictMs] = [null]] = await this.#query(`
      SELECT time_ms
      FROM (FROM (FROM stored WHERE is_dated AND NOT is_own) ANTI JOIN matched USING (time_ms, hash)) AS unmatched
      JOIN covered ON time_ms >= from_ms + ${marginMs} AND time_ms < to_ms - ${marginMs}
      LEFT JOIN (${selectSequence('max', 'ASC')}) AS first_line ON first_line.source = unmatched.source
      LEFT JOIN (${selectSequence('min', 'DESC')}) AS last_line ON last_line.source = unmatched.source
      WHERE (unmatched.sequence < first_line.sequence OR unmatched.sequence > last_line.sequence) IS NOT TRUE
        AND (NOT is_live OR time_ms // ${SECOND_MS} IN (
          SELECT time_ms // ${SECOND_MS} FROM matched WHERE is_new))
      ORDER BY time_ms LIMIT 1`);
    return conflictMs;
  }

  async #hasRepeats(): Promise<boolean> {
    const [[fraction]] = await this.#query('SELECT avg((copy_number > 1)::INTEGER) FROM matched');
    return fraction >= MIN_REPEAT_FRACTION;
  }

  /** Booleans and NULL are returned as 1 and 0. */
  async #query(query: string): Promise<number[][]> {
    return (await this.connection.runAndReadAll(query)).getRows().map((row) => row.map(Number));
  }
}

/** DuckDB casts each number to its column's type, exactly. */
function appendRow(appender: DuckDBAppender, values: readonly (number | boolean | null)[]): void {
  for (const value of values) {
    if (value === null) appender.appendNull();
    else appender.appendDouble(Number(value));
  }
  appender.endRow();
}

/** The length of the longest suffix of `earlier` that is a prefix of `later`. */
function countOverlap(earlier: readonly number[], later: readonly number[]): number {
  for (let count = Math.min(earlier.length, later.length); count > 0; count--) {
    let index = 0;
    while (index < count && earlier[earlier.length - count + index] === later[index]) index++;
    if (index === count) return count;
  }
  return 0;
}
