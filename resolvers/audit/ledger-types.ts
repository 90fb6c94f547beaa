import { Field, Int, ObjectType } from 'type-graphql';
import type { LedgerOutcome, OffsetRange } from '../../src/store/audit/ledger.js';
import { DateTime } from '../basics/date-time.js';
import { defineEnum } from '../basics/define-enum.js';
import { SafeInt } from '../basics/safe-int.js';

const LedgerOutcomeEnum = defineEnum<LedgerOutcome>('LedgerOutcome', 'Whether the log and the store agree.', {
  BALANCED: 'Every raw record is stored exactly once, or is in transit.',
  UNBALANCED: 'Some records are missing or doubled.',
  UNVERIFIABLE:
    'Nothing is proved: the range has no records, or the store is incomplete now and `missing` may name records that will come back. See `reason`.',
});

@ObjectType('OffsetRange', { description: 'A run of offsets in the raw log, both ends included.' })
class OffsetRangeType implements OffsetRange {
  @Field(() => Int, { description: 'The partition.' })
  partition!: number;

  @Field(() => SafeInt, { description: 'The first offset.' })
  firstOffset!: number;

  @Field(() => SafeInt, { description: 'The last offset.' })
  lastOffset!: number;
}

@ObjectType('Ledger', {
  description:
    'The raw log against the store. When balanced, raw = accepted + rejected + ignored + inTransit, over `offsets`.',
})
export class LedgerType {
  @Field(() => LedgerOutcomeEnum, { description: 'The verdict.' })
  outcome!: LedgerOutcome;

  @Field(() => String, { nullable: true, description: 'Why it is not balanced.' })
  reason!: string | null;

  @Field(() => DateTime, { name: 'checkedAt', description: 'When the ledger began to read.' })
  checkedAtMs!: number;

  @Field(() => [OffsetRangeType], {
    description: 'What was reconciled, per partition. It ends early in a long backlog, or after much damage.',
  })
  offsets!: OffsetRange[];

  @Field(() => SafeInt, { description: 'Records in the log, less the `retired`. Transaction markers are not records.' })
  raw!: number;

  @Field(() => SafeInt, { description: 'Stored messages that were accepted.' })
  accepted!: number;

  @Field(() => SafeInt, { description: 'Stored messages that were rejected.' })
  rejected!: number;

  @Field(() => SafeInt, { description: 'Stored messages that were ignored.' })
  ignored!: number;

  @Field(() => SafeInt, {
    description: 'Records that are not transformed yet, or are not stored yet and within the freshness bound.',
  })
  inTransit!: number;

  @Field(() => SafeInt, { description: 'Stored messages whose raw records the log no longer holds.' })
  expired!: number;

  @Field(() => SafeInt, { description: "Records in the log whose messages the store's retention has removed." })
  retired!: number;

  @Field(() => [OffsetRangeType], { description: 'In the log and not in the store, or lost from both.' })
  missing!: OffsetRange[];

  @Field(() => [OffsetRangeType], { description: 'In the store more often than in the log.' })
  doubled!: OffsetRange[];
}
