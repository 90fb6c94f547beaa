import type { Logger } from 'pino';
import { ContrailError } from '../../model/contrail-error.js';
import { MINUTE_MS, type Period, SECOND_MS, widenTo } from '../../model/period.js';
import { ALL_TIME } from '../fragments.js';
import { sql, type TableRead } from '../sql.js';
import type { Table } from '../tables/table.js';
import { TABLES } from '../tables/tables.js';
import { Freshness, type FreshnessParts } from './freshness.js';
import { readSegments, type Segments } from './read-segments.js';
import { SharedCheck } from './shared-check.js';

/** The oldest look at the segments that a query goes by. */
const SEGMENTS_MAX_AGE_MS = SECOND_MS;
/** Less than a task takes to die and start again, so that no loss of rows goes unseen between queries. */
const WATCH_EVERY_MS = 2 * SECOND_MS;
/** Calls to a dead server fail for half a minute. Then Druid drops it, and answers without its rows. */
const DISTRUST_MS = MINUTE_MS;

export interface CompletenessParts extends FreshnessParts {
  tableName: (table: Table) => string;
  keptSinceMs: (table: Table) => number;
  logger: Logger;
}

/** Druid answers 200 without the rows of a server that is gone. This refuses the answers that may be short. */
export class Completeness {
  private readonly segments: SharedCheck<Segments>;
  private readonly freshness: Freshness;
  private unpublished: ReadonlySet<string> = new Set();
  private distrustedUntilMs = 0;
  private problem: string | null = 'Druid has not answered yet.';
  private warned = false;
  private watch: NodeJS.Timeout | null = null;
  private closed = false;

  constructor(private readonly parts: CompletenessParts) {
    this.segments = new SharedCheck(() => this.readSegments(), parts.clock);
    this.freshness = new Freshness(parts);
  }

  /** The answer to a query, if the tables were whole where it reads them both before and after it. */
  async vouchFor<Answer>(reads: readonly TableRead[], ask: () => Promise<Answer>): Promise<Answer> {
    const requireAll = (sinceMs: number): Promise<unknown> =>
      Promise.all(reads.map(({ table, period }) => period && this.requireWhole(table, period, sinceMs)));
    const { clock } = this.parts;
    // The watch's last look does for a start, and a newer one is taken beside the query, so that it adds no wait.
    await requireAll(clock() - WATCH_EVERY_MS - SEGMENTS_MAX_AGE_MS);
    const recentMs = clock() - SEGMENTS_MAX_AGE_MS;
    const [answer] = await Promise.all([ask(), this.segmentsSince(recentMs)]);
    await requireAll(clock() < this.distrustedUntilMs ? clock() : recentMs);
    return answer;
  }

  /** For when a query has failed: for a while, each answer is checked again after it has come. */
  distrust(): void {
    this.distrustedUntilMs = this.parts.clock() + DISTRUST_MS;
  }

  async storedUntilMs(table: Table): Promise<number> {
    await this.segmentsSince(this.parts.clock() - SEGMENTS_MAX_AGE_MS);
    return this.freshness.storedUntilMs(table);
  }

  async unloaded(table: Table, sinceMs = this.parts.clock() - SEGMENTS_MAX_AGE_MS): Promise<Period[]> {
    const { unloaded } = await this.segmentsSince(sinceMs);
    const name = this.parts.tableName(table);
    return unloaded.filter((chunk) => chunk.table === name && chunk.toMs > this.parts.keptSinceMs(table));
  }

  /** A table that Druid does not know is empty, unless it has published rows. */
  async hasSegments(tableName: string): Promise<boolean> {
    const published = sql`datasource = ${tableName} AND is_published = 1 AND is_available = 1`;
    return (await this.parts.rows(sql`SELECT segment_id FROM sys.segments WHERE ${published} LIMIT 1`)).length > 0;
  }

  /** Only a Druid that is away fails readiness. One that is behind still has whole ranges to give. */
  problems(): string[] {
    this.startWatching();
    return this.problem ? [this.problem] : [];
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.watch ?? undefined);
    this.freshness.close();
  }

  private async requireWhole(table: Table, period: Period, sinceMs: number): Promise<void> {
    const keptFromMs = Math.max(period.fromMs, this.parts.keptSinceMs(table));
    const touches = (gap: Period): boolean => {
      const { fromMs, toMs } = widenTo(gap, table.bucketMs ?? 1);
      return fromMs < period.toMs && toMs > keptFromMs;
    };
    const unloaded = (await this.unloaded(table, sinceMs)).filter(touches);
    if (unloaded.length > 0) throw incomplete(table, `Druid has not loaded a segment of it ${span(unloaded)}`);
    const overdue = await this.freshness.overdue(table, touches);
    if (overdue?.length === 0) return;
    const behind = `Druid lacks messages that were written over ${this.parts.freshnessMs / SECOND_MS} s ago`;
    throw incomplete(table, overdue ? `${behind}, with times ${span(overdue)}` : behind);
  }

  private segmentsSince(sinceMs: number): Promise<Segments> {
    this.startWatching();
    return this.segments.since(sinceMs);
  }

  private async readSegments(): Promise<Segments> {
    try {
      const segments = await readSegments(this.parts.rows, TABLES.map(this.parts.tableName));
      if ([...this.unpublished].some((id) => !segments.unpublished.has(id))) this.freshness.forget();
      this.unpublished = segments.unpublished;
      this.problem = null;
      return segments;
    } catch (error) {
      this.freshness.forget();
      this.problem = error instanceof ContrailError ? error.message : 'Druid refuses a query of its segments.';
      throw error;
    }
  }

  private startWatching(): void {
    this.watch ??= setTimeout(() => void this.watchOn()).unref();
  }

  private async watchOn(): Promise<void> {
    if (this.closed) return;
    try {
      await this.segments.since(this.parts.clock() - SEGMENTS_MAX_AGE_MS);
      void this.reportGaps();
    } catch (err) {
      this.report(err as Error);
    }
    this.watch = setTimeout(() => void this.watchOn(), WATCH_EVERY_MS).unref();
  }

  private async reportGaps(): Promise<void> {
    try {
      await this.freshness.keepUp();
      for (const table of TABLES) await this.requireWhole(table, ALL_TIME, 0);
      this.report(null);
    } catch (error) {
      this.report(error as Error);
    }
  }

  /** Once as trouble begins and once as it ends. */
  private report(err: Error | null): void {
    if (this.closed || Boolean(err) === this.warned) return;
    this.warned = Boolean(err);
    if (err) this.parts.logger.warn({ err }, 'Some history is unavailable');
    else this.parts.logger.info('History is whole again');
  }
}

function incomplete(table: Table, cause: string): ContrailError {
  return new ContrailError(
    'UNAVAILABLE',
    `The ${table.id} table is incomplete: ${cause}. Try again shortly, or ask for another range.`,
  );
}

function span(periods: Period[]): string {
  const fromMs = periods.reduce((least, period) => Math.min(least, period.fromMs), Infinity);
  const toMs = periods.reduce((most, period) => Math.max(most, period.toMs), 0);
  return `between ${new Date(fromMs).toISOString()} and ${new Date(toMs).toISOString()}`;
}
