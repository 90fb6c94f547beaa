import type { EnrichedTopic } from '../../src/log/kafka/enriched-topic.js';
import type { Control } from '../../src/log/log.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import type { Clock } from '../../src/model/period.js';
import type { Table } from '../../src/store/tables/table.js';
import { tableName, TABLES } from '../../src/store/tables/tables.js';
import { recordAction } from '../operator-actions.js';
import type { Overlord } from './overlord.js';
import { driftOf, type SupervisorStatus, supervisorStatus } from './supervisor-status.js';
import { type SupervisorSettings, type TableSetup, tableSetup } from './table-setup.js';

export interface SupervisorChange {
  supervisorId: string;
  differences: string[];
  applied: boolean;
}

const DONE = { suspend: 'Suspended', resume: 'Resumed', terminate: 'Terminated', reset: 'Reset' };

/** The five supervisors that load the enriched topic into Druid. Each change goes into the operators' action log. */
export class Supervisors {
  /** By id, which is the table's name. */
  readonly tables: ReadonlyMap<string, Table>;

  constructor(
    readonly overlord: Overlord,
    readonly enriched: EnrichedTopic,
    private readonly settings: SupervisorSettings,
    private readonly control: Control,
    private readonly clock: Clock,
  ) {
    this.tables = new Map(TABLES.map((table) => [tableName(table, settings.table), table]));
  }

  get ids(): string[] {
    return [...this.tables.keys()];
  }

  status(id: string): Promise<SupervisorStatus> {
    return supervisorStatus(this.overlord, id, this.wanted(id));
  }

  statuses(): Promise<SupervisorStatus[]> {
    return Promise.all(this.ids.map((id) => this.status(id)));
  }

  /** What `apply` would do. */
  plan(ids = this.ids): Promise<SupervisorChange[]> {
    return Promise.all(
      ids.map(async (id) => {
        const drift = driftOf(this.wanted(id), await this.overlord.setup(id));
        return { supervisorId: id, differences: Object.values(drift).flat(), applied: false };
      }),
    );
  }

  /** Sends only the parts that differ, since a spec that is sent restarts its tasks. */
  async apply(actor: string, ids = this.ids): Promise<SupervisorChange[]> {
    const { epoch } = await this.enriched.state();
    const changes: SupervisorChange[] = [];
    // One at a time: the Coordinator keeps all tables' compaction in one value, and refuses writes that cross.
    for (const id of ids) {
      const [wanted, actual] = [this.wanted(id), await this.overlord.setup(id)];
      const drift = driftOf(wanted, actual);
      const differences = Object.values(drift).flat();
      changes.push({ supervisorId: id, differences, applied: differences.length > 0 });
      if (differences.length === 0) continue;
      await this.recorded(actor, `Applied to ${id}: ${differences.join('; ')}`, async () => {
        if (drift.retention.length > 0) await this.overlord.setRetention(id, wanted.retention);
        if (drift.compaction.length > 0)
          await this.overlord.setCompaction({ ...actual.compaction, ...wanted.compaction });
        if (drift.supervisor.length === 0) return;
        const contrailEpoch = (await this.overlord.lastSpec(id))?.context?.contrailEpoch ?? epoch;
        const suspended = actual.supervisor?.suspended || contrailEpoch !== epoch;
        await this.overlord.submit({ ...withEpoch(wanted.supervisor!, contrailEpoch), suspended });
      });
    }
    return changes;
  }

  /** Gives whether anything changed. Only terminating is also right for a supervisor that does not exist. */
  async act(actor: string, id: string, action: keyof typeof DONE): Promise<boolean> {
    this.tableOf(id);
    const spec = await this.overlord.spec(id);
    if (!spec && action === 'terminate') return false;
    if (!spec) throw new ContrailError('BAD_USER_INPUT', `Supervisor ${id} does not exist yet. Apply it first.`);
    if (action === (spec.suspended ? 'suspend' : 'resume')) return false;
    if (action === 'resume' && (await this.isTopicRecreated())) {
      const advice = 'Run "contrail supervisor reset": resumed as it is, it would skip records.';
      throw new ContrailError('BAD_USER_INPUT', `The enriched topic was recreated. ${advice}`);
    }
    await this.recorded(actor, `${DONE[action]} supervisor ${id}`, () => this.overlord.act(id, action));
    return true;
  }

  /** The log knows, unless all of Kafka was replaced. Then the specs do. */
  async isTopicRecreated(): Promise<boolean> {
    const { recreated, epoch } = await this.enriched.state();
    const specs = await Promise.all(this.ids.map((id) => this.overlord.lastSpec(id)));
    const ofTopic = specs.filter((last) => last?.spec.ioConfig.topic === this.settings.kafka.topic);
    return recreated || ofTopic.some((last) => (last?.context?.contrailEpoch ?? epoch) !== epoch);
  }

  /** Has a suspended supervisor start at the beginning of the present topic. */
  async moveToNewTopic(actor: string, id: string): Promise<void> {
    const { epoch } = await this.enriched.state();
    await this.act(actor, id, 'reset');
    await this.overlord.submit(withEpoch((await this.overlord.spec(id))!, epoch));
  }

  tableOf(id: string): Table {
    const table = this.tables.get(id);
    if (table) return table;
    throw new ContrailError('BAD_USER_INPUT', `Argument "id" names no supervisor. They are ${this.ids.join(', ')}.`);
  }

  private wanted(id: string): TableSetup {
    return tableSetup(this.tableOf(id), this.settings);
  }

  /** The record comes first: a change that cannot be recorded is not made. */
  private async recorded(actor: string, action: string, change: () => Promise<void>): Promise<void> {
    await recordAction(this.control, { timeMs: this.clock(), actor, action });
    try {
      await change();
    } catch (error) {
      await recordAction(this.control, { timeMs: this.clock(), actor, action: `Failed: ${action}` });
      throw error;
    }
  }
}

function withEpoch(spec: { context?: object }, contrailEpoch: string): object {
  return { ...spec, context: { ...spec.context, contrailEpoch } };
}
