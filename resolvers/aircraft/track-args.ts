import { ArgsType, Field, ID, Int } from 'type-graphql';
import { badArgument } from '../basics/bad-argument.js';

@ArgsType()
export class TrackArgs {
  @Field(() => Int, {
    nullable: true,
    description: 'Thins the track to this many positions, at least 2. It keeps its shape, its ends and its gaps.',
  })
  maxPoints?: number | null;

  @Field(() => [ID], { nullable: true, description: 'Gives the track as if these receivers had never sent anything.' })
  excludeReceiverIds?: string[] | null;
}

export interface TrackOptions {
  maxPoints: number | null;
  excludedReceiverIds: readonly string[];
}

export function toTrackOptions({ maxPoints, excludeReceiverIds }: TrackArgs): TrackOptions {
  if (maxPoints != null && maxPoints < 2) throw badArgument('maxPoints', 'must be at least 2, for the two ends');
  return { maxPoints: maxPoints ?? null, excludedReceiverIds: [...new Set(excludeReceiverIds)].sort() };
}
