import { FieldResolver, ID, Resolver, Root } from 'type-graphql';
import type { AircraftState } from '../../src/model/report.js';
import { AircraftStateType } from './aircraft-state-type.js';

@Resolver(() => AircraftStateType)
export class AircraftStateResolver {
  @FieldResolver(() => ID, {
    description: "The address for the live state. A past state, or an event's, also holds its instant.",
  })
  id(@Root() { address, atMs }: AircraftState): string {
    return atMs === null ? address : `${address}@${atMs}`;
  }
}
