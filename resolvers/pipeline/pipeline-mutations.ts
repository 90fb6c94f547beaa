import { Arg, Ctx, ID, Mutation, Resolver } from 'type-graphql';
import type { SupervisorStatus } from '../../ingest/supervisors/supervisor-status.js';
import type { SupervisorChange } from '../../ingest/supervisors/supervisors.js';
import { setPaused, type TransformStatus } from '../../ingest/transform-control.js';
import { badArgument } from '../basics/bad-argument.js';
import type { MainContext } from '../context.js';
import { SupervisorChangeType } from './supervisor-change-type.js';
import { SupervisorType } from './supervisor-type.js';
import { TransformType } from './transform-type.js';

const SUPERVISOR_ID = { description: 'The supervisor, which is named as its table is.' };

@Resolver()
export class PipelineMutations {
  @Mutation(() => [SupervisorChangeType], {
    description:
      "Brings Druid's supervisors, compaction and retention in line with the declared tables and this server's " +
      'settings. Idempotent, and leaves a suspended supervisor suspended.',
  })
  async applySupervisors(
    @Arg('dryRun', () => Boolean, { defaultValue: false, description: 'Only say what differs.' }) dryRun: boolean,
    @Ctx() { supervisors, caller }: MainContext,
  ): Promise<SupervisorChange[]> {
    return (dryRun ? supervisors?.plan() : supervisors?.apply(caller.name)) ?? [];
  }

  @Mutation(() => SupervisorType, { description: 'Has a supervisor publish what it has read, and stop. Idempotent.' })
  suspendSupervisor(
    @Arg('id', () => ID, SUPERVISOR_ID) id: string,
    @Ctx() context: MainContext,
  ): Promise<SupervisorStatus> {
    return act(context, id, 'suspend');
  }

  @Mutation(() => SupervisorType, { description: 'Has a supervisor read on from where it stopped. Idempotent.' })
  resumeSupervisor(
    @Arg('id', () => ID, SUPERVISOR_ID) id: string,
    @Ctx() context: MainContext,
  ): Promise<SupervisorStatus> {
    return act(context, id, 'resume');
  }

  @Mutation(() => TransformType, {
    description:
      'Pauses the transform in all its processes, also across restarts. Lines wait in the raw log. Idempotent.',
  })
  pauseTransform(@Ctx() { log, caller, clock }: MainContext): Promise<TransformStatus> {
    return setPaused(log, true, caller.name, clock());
  }

  @Mutation(() => TransformType, { description: 'Has the transform go on from where it paused. Idempotent.' })
  resumeTransform(@Ctx() { log, caller, clock }: MainContext): Promise<TransformStatus> {
    return setPaused(log, false, caller.name, clock());
  }
}

async function act(
  { supervisors, caller }: MainContext,
  id: string,
  action: 'suspend' | 'resume',
): Promise<SupervisorStatus> {
  if (!supervisors) throw badArgument('id', 'names no supervisor: the embedded store has none');
  await supervisors.act(caller.name, id, action);
  return supervisors.status(id);
}
