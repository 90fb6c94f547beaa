import { Arg, Ctx, Query, Resolver } from 'type-graphql';
import { rerun } from '../../ingest/transform/rerun.js';
import { drawUpLedger } from '../../src/store/audit/draw-up-ledger.js';
import { TimeRange, toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { LedgerType } from './ledger-types.js';

@Resolver()
export class LedgerResolver {
  @Query(() => LedgerType, { nullable: true, description: 'Reconciles the raw log with the store, by exact counts.' })
  async ledger(
    @Ctx() { log, store, reader, clock, supervisors }: Context,
    @Arg('recorded', () => TimeRange, {
      nullable: true,
      description:
        'Only the offsets that hold the records received or imported in this range. Without it, all that the log holds.',
    })
    recorded: TimeRange | null,
    @Arg('during', () => TimeRange, {
      nullable: true,
      description: 'Only the records whose message time is in this range, whenever they were received or imported.',
    })
    during: TimeRange | null,
  ): Promise<LedgerType> {
    const { stored, ...ledger } = await drawUpLedger(
      {
        log,
        reader,
        isEmbedded: supervisors === null,
        freshnessMs: store.freshnessMs,
        timeOf: (record) => rerun(record, null).timeMs,
      },
      clock,
      {
        recorded: recorded ? toPeriod(recorded, 'recorded') : undefined,
        during: during ? toPeriod(during, 'during') : undefined,
      },
    );
    return { ...ledger, accepted: stored.ACCEPTED, rejected: stored.REJECTED, ignored: stored.IGNORED };
  }
}
