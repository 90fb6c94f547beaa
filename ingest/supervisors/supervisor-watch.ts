import type { Logger } from 'pino';
import { pause } from '../../src/log/pause.js';
import { MINUTE_MS, SECOND_MS } from '../../src/model/period.js';
import { columnsOf, TIME_COLUMN } from '../../src/store/tables/columns.js';
import type { Table } from '../../src/store/tables/table.js';
import { NotPermittedError, type RunningSpec } from './overlord.js';
import type { Supervisors } from './supervisors.js';

const ACTOR = 'contrail serve';
const RECREATED = 'The supervisors have offsets of an enriched topic that is gone. Run "contrail supervisor reset".';
const RETRY_MS = 2 * SECOND_MS;
/** Each spec that Druid refuses adds to the action log, which is kept for ever, so those tries grow this far apart. */
const LONGEST_RETRY_MS = 5 * MINUTE_MS;
const CHECK_EVERY_MS = 10 * SECOND_MS;

/** What a server does about the supervisors by itself: it creates the missing ones once, and looks for harm. */
export class SupervisorWatch {
  private readonly stopping = new AbortController();
  private found: string[] = [];
  private uncreated = false;
  private retryMs = RETRY_MS;

  constructor(
    private readonly supervisors: Supervisors,
    private readonly logger: Logger,
  ) {}

  /** A process that does not ingest only looks. */
  start({ ingest }: { ingest: boolean }): void {
    this.uncreated = ingest;
    if (ingest) this.found = ["Druid's supervisors have not been checked yet."];
    void this.watch(ingest);
  }

  problems(): string[] {
    return this.found;
  }

  close(): void {
    this.stopping.abort();
  }

  private async watch(ingest: boolean): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      try {
        const recreated = await this.supervisors.isTopicRecreated();
        if (this.uncreated && !recreated) await this.createMissing();
        this.found = [...(recreated ? [RECREATED] : []), ...(await this.lackingColumns())];
        if (ingest && recreated) await this.suspendAll();
      } catch (error) {
        if (error instanceof NotPermittedError) {
          this.found = [];
          return this.logger.info('Druid does not let this user see supervisors, so they are left to others');
        }
        // Queries and running tasks go on while the Overlord is away.
        if (this.uncreated) this.found = [`Druid's supervisors cannot be set up yet. ${(error as Error).message}`];
      }
      await pause(this.uncreated ? this.retryMs : CHECK_EVERY_MS, signal);
    }
  }

  /** They would keep their offsets, and skip the new topic's first records. */
  private async suspendAll(): Promise<void> {
    const { supervisors } = this;
    for (const id of supervisors.ids) {
      const spec = await supervisors.overlord.spec(id);
      // Asked again, because one that is running may have just been resumed by a reset.
      if (spec && !spec.suspended && (await supervisors.isTopicRecreated()))
        await supervisors.act(ACTOR, id, 'suspend');
    }
  }

  private async createMissing(): Promise<void> {
    const { supervisors, logger } = this;
    for (const { supervisorId: id, differences } of await supervisors.plan()) {
      if (!(await supervisors.overlord.spec(id))) await this.create(id);
      else if (differences.length > 0)
        logger.warn({ id, differences }, 'A supervisor differs: see "contrail supervisor plan"');
    }
    this.uncreated = false;
  }

  private async create(id: string): Promise<void> {
    try {
      await this.supervisors.apply(ACTOR, [id]);
    } catch (error) {
      this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
      throw error;
    }
  }

  /** Druid drops a column that its spec lacks, and says nothing. */
  private async lackingColumns(): Promise<string[]> {
    const { supervisors } = this;
    const problems = [...supervisors.tables].map(async ([id, table]) => {
      const spec = await supervisors.overlord.spec(id);
      const lacking = spec ? lackedBy(spec, table) : [];
      return lacking.length === 0
        ? []
        : `Supervisor ${id} lacks the columns ${lacking.join(', ')}. Run "contrail supervisor plan", or choose another --table.`;
    });
    return (await Promise.all(problems)).flat();
  }
}

function lackedBy({ spec: { dataSchema } }: RunningSpec, table: Table): string[] {
  const columns = [...(dataSchema.dimensionsSpec?.dimensions ?? []), ...(dataSchema.metricsSpec ?? [])];
  const present = new Set([TIME_COLUMN, ...columns.map(({ name }) => name)]);
  return columnsOf(table).flatMap(({ name }) => (present.has(name) ? [] : name));
}
