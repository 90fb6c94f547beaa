import { Field, Float, ID, Int, InterfaceType } from 'type-graphql';
import type { Measurements, PositionSource } from '../../src/model/message.js';
import type { Report } from '../../src/model/report.js';
import { PositionSourceEnum } from './position-source-enum.js';

/** A field that a resolver of this interface adds is on both of its types. */
@InterfaceType('AircraftReport', {
  description: 'What a state and a position share, so that one fragment draws both. Null means unknown.',
  resolveType: (report: Report) => ('lastSeenMs' in report ? 'AircraftState' : 'Position'),
})
export abstract class AircraftReportType implements Measurements {
  @Field(() => ID, { description: 'A key for a normalised cache.' })
  id!: string;

  @Field(() => ID, { description: 'Six upper-case hex digits, after `~` for a non-ICAO address.' })
  address!: string;

  @Field(() => Float, { nullable: true, description: 'Degrees north, if heard in the last minute.' })
  latitude!: number | null;

  @Field(() => Float, { nullable: true, description: 'Degrees east, if heard in the last minute.' })
  longitude!: number | null;

  @Field(() => PositionSourceEnum, { nullable: true, description: 'How the position was found.' })
  source!: PositionSource | null;

  @Field(() => String, { nullable: true, description: 'Without padding, if heard in the last ten minutes.' })
  callsign!: string | null;

  @Field(() => String, { nullable: true, description: 'Four octal digits, if heard in the last ten minutes.' })
  squawk!: string | null;

  @Field(() => Int, { nullable: true, description: 'Barometric altitude in feet, if heard in the last minute.' })
  altitudeFt!: number | null;

  @Field(() => Int, { nullable: true, description: 'Altitude by satellite in feet, if heard in the last minute.' })
  geometricAltitudeFt!: number | null;

  @Field(() => Float, { nullable: true, description: 'In knots, if heard in the last minute.' })
  groundSpeedKt!: number | null;

  @Field(() => Float, {
    nullable: true,
    description: 'Degrees clockwise from true north, if heard in the last minute.',
  })
  trackDeg!: number | null;

  @Field(() => Int, { nullable: true, description: 'Feet a minute, upwards, if heard in the last minute.' })
  verticalRateFpm!: number | null;

  @Field(() => Boolean, {
    nullable: true,
    description: "The last minute's newest ground flag; false after an airborne position.",
  })
  onGround!: boolean | null;

  @Field(() => Boolean, {
    nullable: true,
    description:
      "True while the squawk is 7500, 7600 or 7700; otherwise the last minute's newest emergency flag. An emergency counts once a receiver has reported it twice in a row.",
  })
  emergency!: boolean | null;
}
