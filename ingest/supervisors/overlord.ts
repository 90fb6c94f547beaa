import { ContrailError } from '../../src/model/contrail-error.js';
import { MINUTE_MS, SECOND_MS } from '../../src/model/period.js';
import type { DruidHttp } from '../../src/store/druid/druid-http.js';
import { DROP_RULE, type TableSetup } from './table-setup.js';

/** Changing a supervisor waits for its tasks to stop. */
const CHANGE_TIMEOUT_MS = 2 * MINUTE_MS;
const READ_TIMEOUT_MS = 30 * SECOND_MS;
/** The Overlord asks each task for these, and keeps asking one that has just ended for minutes. */
const STATS_TIMEOUT_MS = 3 * SECOND_MS;

/** The parts of a stored spec that are read by name. */
export interface RunningSpec {
  suspended?: boolean;
  /** `contrailEpoch` is the id of the enriched topic that the supervisor's offsets belong to. */
  context?: { contrailEpoch?: string };
  spec: {
    dataSchema: { dimensionsSpec?: { dimensions?: { name: string }[] }; metricsSpec?: { name: string }[] };
    ioConfig: { topic?: string };
  };
}

export interface StatusReport {
  detailedState: string;
  healthy: boolean;
  suspended: boolean;
  /** By partition; absent until the supervisor has reached Kafka. */
  minimumLag?: Record<string, number>;
  recentErrors?: { timestamp: string; message?: string; exceptionClass?: string }[];
}

/** By task group and task. */
type Stats = Record<
  string,
  Record<string, { totals?: { buildSegments?: { unparseable: number; processedWithError: number } } }>
>;

/** For a Druid user that may query but not manage. */
export class NotPermittedError extends ContrailError {
  constructor() {
    super(
      'UNAVAILABLE',
      'Druid does not let this user manage supervisors: that takes WRITE on the tables and on CONFIG.',
    );
  }
}

/** Druid's management API: supervisors on the Overlord; compaction and retention rules on the Coordinator. */
export class Overlord {
  private readonly supervisors: string;
  private readonly tasks: string;
  private readonly coordinator: string;

  constructor(
    private readonly http: DruidHttp,
    urls: { overlord: string; coordinator: string },
  ) {
    this.supervisors = `${urls.overlord}/druid/indexer/v1/supervisor`;
    this.tasks = `${urls.overlord}/druid/indexer/v1/tasks`;
    this.coordinator = `${urls.coordinator}/druid/coordinator/v1`;
  }

  spec(id: string): Promise<RunningSpec | null> {
    return this.get(`${this.supervisors}/${id}`);
  }

  /** Also of a supervisor that was terminated, whose offsets Druid keeps for the next one of its name. */
  async lastSpec(id: string): Promise<RunningSpec | null> {
    const newestFirst = await this.get<{ spec: Partial<RunningSpec> }[]>(`${this.supervisors}/${id}/history`);
    return (newestFirst?.find(({ spec }) => spec.spec)?.spec as RunningSpec | undefined) ?? null;
  }

  async setup(id: string): Promise<TableSetup & { supervisor: RunningSpec | null }> {
    const [supervisor, compaction, rules] = await Promise.all([
      this.spec(id),
      this.get<object>(`${this.coordinator}/config/compaction/${id}`),
      this.rules(id),
    ]);
    return { supervisor, compaction, retention: rules.find(({ type }) => type === DROP_RULE) ?? null };
  }

  async status(id: string): Promise<StatusReport | null> {
    return (await this.get<{ payload: StatusReport }>(`${this.supervisors}/${id}/status`))?.payload ?? null;
  }

  /** Of the running tasks. Null if they do not say, as when one is starting. */
  async parseErrorCount(id: string): Promise<number | null> {
    const stats = await this.get<Stats>(`${this.supervisors}/${id}/stats`, STATS_TIMEOUT_MS).catch(() => null);
    const totals = Object.values(stats ?? {}).flatMap((tasks) =>
      Object.values(tasks).flatMap((task) => (task.totals?.buildSegments ? [task.totals.buildSegments] : [])),
    );
    return totals.length > 0 ? totals.reduce((sum, each) => sum + each.unparseable + each.processedWithError, 0) : null;
  }

  /** Whether a task that reads into the table has yet to end. */
  async isReading(id: string): Promise<boolean> {
    const lists = ['running', 'pending', 'waiting'].map((state) =>
      this.get<unknown[]>(`${this.tasks}?state=${state}&type=index_kafka&datasource=${id}`),
    );
    return (await Promise.all(lists)).some((tasks) => tasks?.length);
  }

  async submit(spec: object): Promise<void> {
    await this.post(this.supervisors, spec);
  }

  async act(id: string, action: 'suspend' | 'resume' | 'terminate' | 'reset'): Promise<void> {
    await this.post(`${this.supervisors}/${id}/${action}`);
  }

  async setCompaction(config: object): Promise<void> {
    await this.post(`${this.coordinator}/config/compaction`, config);
  }

  async setRetention(id: string, rule: object | null): Promise<void> {
    const others = (await this.rules(id)).filter(({ type }) => type !== DROP_RULE);
    await this.post(`${this.coordinator}/rules/${id}`, rule ? [rule, ...others] : others);
  }

  private async rules(id: string): Promise<{ type: string }[]> {
    return (await this.get<{ type: string }[]>(`${this.coordinator}/rules/${id}`)) ?? [];
  }

  /** Null for something that does not exist. */
  private async get<Body>(url: string, timeoutMs = READ_TIMEOUT_MS): Promise<Body | null> {
    const text = await this.call('GET', url, timeoutMs);
    return text ? (JSON.parse(text) as Body) : null;
  }

  private post(url: string, body?: unknown): Promise<unknown> {
    return this.call('POST', url, CHANGE_TIMEOUT_MS, body);
  }

  private async call(method: 'GET' | 'POST', url: string, timeoutMs: number, body?: unknown): Promise<string | null> {
    const { status, text } = await this.http.call(method, url, AbortSignal.timeout(timeoutMs), body);
    if (status === 401)
      throw new ContrailError('UNAVAILABLE', 'Druid refuses the login. Check --druid-username and its password.');
    if (status === 403) throw new NotPermittedError();
    if (status === 200) return text;
    // Druid says what it did not find. A service that lacks the whole API says nothing.
    if (status === 404 && !text) {
      const [service, flag] = url.startsWith(this.coordinator)
        ? ['Coordinator', 'coordinator']
        : ['Overlord', 'overlord'];
      throw new ContrailError(
        'UNAVAILABLE',
        `That is not Druid's ${service} or Router. Name one with --druid-${flag}.`,
      );
    }
    if (status === 404 && method === 'GET') return null;
    const path = new URL(url).pathname;
    throw new ContrailError('UNAVAILABLE', `Druid answered ${status} to ${method} ${path}: ${text.slice(0, 300)}`);
  }
}
