import { Field, FieldResolver, ObjectType, Resolver, Root } from 'type-graphql';
import type { EventKind, SkyEvent } from '../../src/live/sky-event.js';
import { isLocated } from '../../src/model/aircraft-filter.js';
import { airportAt } from '../../src/model/airports/airport-at.js';
import type { Airport } from '../../src/model/airports/airport.js';
import type { AircraftState } from '../../src/model/report.js';
import { AircraftStateType } from '../aircraft/aircraft-state-type.js';
import { DateTime } from '../basics/date-time.js';
import { defineEnum } from '../basics/define-enum.js';
import { AirportType } from '../flights/airport-type.js';

export const EventKindEnum = defineEnum<EventKind>('EventKind', 'What can happen to an aircraft.', {
  APPEARED: 'It is heard for the first time, or again after it was lost.',
  LOST: 'It has not been heard for 60 s.',
  TAKEOFF: 'It was on the ground, and has been airborne for 5 s.',
  LANDING: 'It was airborne, and has been on the ground for 5 s.',
  EMERGENCY:
    'It declares an emergency, by its flag or by squawk 7500, 7600 or 7700, on two lines in a row and after at least a minute without.',
  ENTERED_AREA: 'It has come to match the whole filter: it is in `filter.area` and meets every other condition.',
  LEFT_AREA:
    'It matched the whole filter and no longer does, or is lost. The area has a margin of 500 m, and the altitudes one of 100 ft.',
});

@ObjectType('Event', { description: 'Something that has happened to an aircraft.' })
export class EventType implements SkyEvent {
  @Field(() => EventKindEnum, { description: 'What happened.' })
  kind!: EventKind;

  @Field(() => DateTime, { name: 'time', description: 'When it happened.' })
  timeMs!: number;

  @Field(() => AircraftStateType, { description: 'The aircraft at that moment; for LOST, as it was last known.' })
  state!: AircraftState;
}

@Resolver(() => EventType)
export class EventResolver {
  @FieldResolver(() => AirportType, {
    nullable: true,
    description: 'Where a take-off or landing was, if that is certain. Null for the other kinds.',
  })
  airport(@Root() { kind, state }: SkyEvent): Airport | null {
    return (kind === 'TAKEOFF' || kind === 'LANDING') && isLocated(state) ? airportAt(state) : null;
  }
}
