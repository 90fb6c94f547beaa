import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Log } from '../../log/log.js';
import { type Clock, type Period, SECOND_MS } from '../../model/period.js';
import type { Reader } from '../store.js';
import type { Table } from '../tables/table.js';
import { LogSurvey } from './log-survey.js';
import { earliestMs, type LogEnd, OPEN_TRANSACTION_MS, type Progress, readProgress } from './read-progress.js';
import { SharedCheck } from './shared-check.js';

/** How long a check waits for the log before it goes by what it last knew. */
const LOG_PATIENCE_MS = 3 * SECOND_MS;
const MIN_RECHECK_MS = SECOND_MS;
/** Checking a table that is behind reads all of it. This keeps that to a fraction of Druid's time. */
const RECHECK_PER_DURATION = 3;

export interface FreshnessParts {
  rows: Reader['rows'];
  log: Log;
  clock: Clock;
  freshnessMs: number;
}

interface Finding {
  progress: Progress;
  logEnd: LogEnd;
  logAway: boolean;
  startedMs: number;
  /** `forget` was called this often when the check began. */
  lossCount: number;
}

/** Which messages a table should have by now, and lacks. What it finds stays true until rows are lost. */
export class Freshness {
  private readonly check: SharedCheck<Finding>;
  private finding: Finding | null = null;
  private logEnd: LogEnd | null = null;
  private askingLog: Promise<LogEnd | null> | null = null;
  private survey: LogSurvey | null = null;
  private lossCount = 0;
  private recheckMs = MIN_RECHECK_MS;

  constructor(private readonly parts: FreshnessParts) {
    this.check = new SharedCheck(() => this.find(), parts.clock);
  }

  /** For when Druid may have lost rows. */
  forget(): void {
    this.lossCount++;
    this.finding = null;
  }

  /** Keeps the finding young enough that no query has to wait for one. */
  async keepUp(): Promise<void> {
    await this.findingSince(this.parts.clock() - this.parts.freshnessMs / 3);
  }

  async storedUntilMs(table: Table): Promise<number> {
    const finding = await this.findingSince(this.parts.clock() - this.recheckMs);
    const [untilMs, dueMs] = [wholeUntilMs(finding, table), this.dueMs(finding)];
    // Offsets that never became messages, such as those of expired records, leave a table behind with nothing lacking.
    return (await this.lacking(finding, table))?.length === 0 ? Math.max(untilMs, dueMs) : untilMs;
  }

  /** The times of the overdue messages that matter to a query; null if a table is behind and they are not known. */
  async overdue(table: Table, matters: (gap: Period) => boolean): Promise<Period[] | null> {
    if (this.finding && !this.isBehind(this.finding, table)) return [];
    const { clock } = this.parts;
    const askedMs = clock();
    const finding = await this.findingSince(askedMs - this.recheckMs);
    const gaps = (await this.lacking(finding, table))?.filter(matters) ?? null;
    if (gaps?.length === 0 || finding.startedMs >= askedMs) return gaps;
    // The table may have caught up since, so a refusal waits for the next check.
    await setTimeout(Math.max(0, finding.startedMs + this.recheckMs - clock()), null, { ref: false });
    return (await this.lacking(await this.findingSince(askedMs), table))?.filter(matters) ?? null;
  }

  close(): void {
    this.survey?.stop();
    this.survey = null;
  }

  private async lacking(finding: Finding, table: Table): Promise<Period[] | null> {
    if (!this.isBehind(finding, table)) return [];
    const sinceMs = Math.min(...[...finding.progress.keys()].map((each) => wholeUntilMs(finding, each)));
    if (!this.survey || this.survey.failed || this.survey.sinceMs > sinceMs) {
      this.survey?.stop();
      this.survey = new LogSurvey(this.parts.log, sinceMs, this.parts.clock);
    }
    const { survey } = this;
    await survey.ready;
    return survey.lacking(table, finding.progress.get(table)!, this.dueMs(finding));
  }

  private isBehind(finding: Finding, table: Table): boolean {
    return wholeUntilMs(finding, table) < this.dueMs(finding);
  }

  /** While the log is away nothing is written to it, so the tables need no more than it last held. */
  private dueMs({ logEnd, logAway }: Pick<Finding, 'logEnd' | 'logAway'>): number {
    const dueMs = this.parts.clock() - this.parts.freshnessMs;
    return logAway ? Math.min(dueMs, logEnd.atMs - OPEN_TRANSACTION_MS) : dueMs;
  }

  private async findingSince(sinceMs: number): Promise<Finding> {
    let finding = await this.check.since(sinceMs);
    while (finding.lossCount !== this.lossCount) finding = await this.check.since(Infinity);
    return finding;
  }

  private async find(): Promise<Finding> {
    const { rows, clock } = this.parts;
    const { finding: known, lossCount } = this;
    const startedMs = clock();
    const asked = await this.askLog();
    const end = { logEnd: (this.logEnd = asked ?? this.logEnd!), logAway: !asked };
    const readingMs = clock();
    const progress =
      (known && unchanged(known, end.logEnd)) ??
      (await readProgress(rows, end.logEnd, this.dueMs(end), known?.progress ?? null));
    this.recheckMs = Math.max(MIN_RECHECK_MS, RECHECK_PER_DURATION * (clock() - readingMs));
    const finding = { ...end, progress, startedMs, lossCount };
    if (lossCount === this.lossCount) this.finding = finding;
    if (![...progress.keys()].some((table) => this.isBehind(finding, table))) this.close();
    return finding;
  }

  /** Null if the log is away, once it has answered before. */
  private askLog(): Promise<LogEnd | null> {
    const atMs = this.parts.clock();
    const ask = async (): Promise<LogEnd> => ({ atMs, extent: await this.parts.log.extent() });
    if (!this.logEnd) return ask();
    return (this.askingLog ??= Promise.race([
      ask()
        .catch(() => null)
        .finally(() => (this.askingLog = null)),
      setTimeout(LOG_PATIENCE_MS, null, { ref: false }),
    ]));
  }
}

function wholeUntilMs({ progress, logEnd }: Finding, table: Table): number {
  return Math.min(logEnd.atMs, earliestMs(progress.get(table)!));
}

/** Tables that had all of a log that has not grown still have, so an idle pipeline costs Druid nothing. */
function unchanged(known: Finding, { extent, atMs }: LogEnd): Progress | null {
  const hadAll = [...known.progress.keys()].every((table) => wholeUntilMs(known, table) >= known.logEnd.atMs);
  if (!hadAll || !isDeepStrictEqual(extent, known.logEnd.extent)) return null;
  const partitions = new Map(
    extent.partitions.map(({ partition }) => [partition, { untilMs: atMs, tiedOffset: Infinity }]),
  );
  return new Map([...known.progress.keys()].map((table) => [table, partitions]));
}
