import { createInterface } from 'node:readline/promises';
import { restartOnNewTopic } from '../../ingest/supervisors/restart-on-new-topic.js';
import type { SupervisorStatus } from '../../ingest/supervisors/supervisor-status.js';
import type { SupervisorChange, Supervisors } from '../../ingest/supervisors/supervisors.js';
import { ContrailError } from '../model/contrail-error.js';
import { type Backend, openBackend } from './backend.js';
import { getCommandActor } from './command-actor.js';
import { createLogger } from './create-logger.js';
import type { SupervisorCommandSettings } from './supervisor-command.js';

/** 1 is for a command that failed. */
const NEEDS_ATTENTION = 2;

interface Run extends Backend {
  supervisors: Supervisors;
  /** The ones named, or all. */
  ids: string[];
  named: boolean;
  actor: string;
  confirm: (warning: string) => Promise<void>;
}

export const ACTIONS = {
  async plan({ supervisors, ids }: Run): Promise<void> {
    const changes = await supervisors.plan(ids);
    changes.forEach(printChange);
    if (changes.some(({ differences }) => differences.length > 0)) process.exitCode = NEEDS_ATTENTION;
  },

  async apply({ supervisors, ids, actor }: Run): Promise<void> {
    (await supervisors.apply(actor, ids)).forEach(printChange);
  },

  async status({ supervisors, ids }: Run): Promise<void> {
    const statuses = await Promise.all(ids.map((id) => supervisors.status(id)));
    statuses.forEach(printStatus);
    if (!statuses.every(({ healthy }) => healthy)) process.exitCode = NEEDS_ATTENTION;
  },

  suspend: (run: Run): Promise<void> => actOnEach(run, 'suspend', 'suspended'),
  resume: (run: Run): Promise<void> => actOnEach(run, 'resume', 'resumed'),

  async terminate(run: Run): Promise<void> {
    await run.confirm(`Druid stops loading ${run.ids.join(', ')} until they are applied again.`);
    await actOnEach(run, 'terminate', 'terminated');
  },

  async reset(run: Run): Promise<void> {
    if (await run.supervisors.isTopicRecreated()) {
      await run.confirm('The enriched topic was recreated. All five supervisors will read the new one from its start.');
      const warnings = await restartOnNewTopic(run, run.actor);
      console.log(['All supervisors read the new topic.', ...warnings.map((text) => `warning: ${text}`)].join('\n'));
      return;
    }
    const risk = 'reads the enriched topic from its start, and stores again whatever of it the table already has';
    if (!run.named) throw refusal(`The enriched topic is unchanged, so name the supervisors to reset. Each ${risk}.`);
    await run.confirm(`Each of ${run.ids.join(', ')} ${risk}.`);
    await actOnEach(run, 'reset', 'reset');
  },
};

export async function runSupervisorAction(
  name: keyof typeof ACTIONS,
  ids: string[],
  settings: SupervisorCommandSettings,
): Promise<void> {
  if (!settings.druid) throw refusal('Give --kafka and --druid: the embedded store has no supervisors.');
  const backend = await openBackend(settings, createLogger(settings));
  try {
    const supervisors = backend.supervisors!;
    for (const id of ids) supervisors.tableOf(id);
    await ACTIONS[name]({
      ...backend,
      supervisors,
      ids: ids.length > 0 ? ids : supervisors.ids,
      named: ids.length > 0,
      actor: getCommandActor(),
      confirm: async (warning) => (settings.yes ? undefined : confirm(warning)),
    });
  } finally {
    await backend.close();
  }
}

async function actOnEach(run: Run, action: Parameters<Supervisors['act']>[2], done: string): Promise<void> {
  for (const id of run.ids)
    console.log(`${id}: ${(await run.supervisors.act(run.actor, id, action)) ? done : 'no change'}`);
}

async function confirm(warning: string): Promise<void> {
  if (!process.stdin.isTTY) throw refusal(`${warning} Add --yes to go ahead.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${warning}\nGo ahead? [y/N] `).finally(() => terminal.close());
  if (!/^y(es)?$/i.test(answer.trim())) throw refusal('Nothing was changed.');
}

function printChange({ supervisorId, differences, applied }: SupervisorChange): void {
  const outcome = applied ? 'applied' : differences.length > 0 ? 'differs' : 'no change';
  console.log([`${supervisorId}: ${outcome}`, ...differences].join('\n  '));
}

function printStatus({ id, state, healthy, lagRecords, parseErrorCount, drift, recentErrors }: SupervisorStatus): void {
  const health = healthy ? 'healthy' : 'NOT HEALTHY';
  const summary = `${id}: ${state}, ${health}, lag ${lagRecords ?? 'unknown'}, parse errors ${parseErrorCount ?? 'unknown'}`;
  console.log(
    [summary, ...drift.map((line) => `drift: ${line}`), ...recentErrors.map((line) => `error: ${line}`)].join('\n  '),
  );
}

function refusal(message: string): ContrailError {
  return new ContrailError('BAD_USER_INPUT', message);
}
