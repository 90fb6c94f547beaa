import { Field, Float, ID, Int, ObjectType } from 'type-graphql';
import type { MessageStatus, PositionSource, TimeSource } from '../../src/model/message.js';
import { PositionSourceEnum } from '../aircraft/position-source-enum.js';
import { DateTime } from '../basics/date-time.js';
import { MessageStatusEnum, TimeSourceEnum } from './message-enums.js';

/** The root is a `Message`. */
@ObjectType('Message', {
  description:
    "One raw record and what the transform made of it. The measured fields are this line's own: null where it " +
    'holds none, or where a check withheld it.',
})
export class MessageType {
  @Field(() => MessageStatusEnum, { description: 'What became of the record.' })
  status!: MessageStatus;

  @Field(() => DateTime, { name: 'time', description: 'When the receiver heard it.' })
  timeMs!: number;

  @Field(() => TimeSourceEnum, { description: 'How `time` was settled.' })
  timeSource!: TimeSource;

  @Field(() => DateTime, { name: 'recordedAt', description: "The raw record's timestamp, by its sender's clock." })
  recordedAtMs!: number;

  @Field(() => DateTime, { name: 'processedAt', description: 'When the enriched record was written, by our clock.' })
  processedAtMs!: number;

  @Field(() => Float, { nullable: true, description: 'Kilometres from `receiverLocation` to the position.' })
  rangeKm!: number | null;

  @Field(() => ID, { nullable: true, description: "The aircraft's address." })
  address!: string | null;

  @Field(() => Int, { nullable: true, description: 'The SBS transmission type, from 1 to 8.' })
  transmissionType!: number | null;

  @Field(() => Float, { nullable: true, description: 'Degrees north.' })
  latitude!: number | null;

  @Field(() => Float, { nullable: true, description: 'Degrees east.' })
  longitude!: number | null;

  @Field(() => PositionSourceEnum, { nullable: true, description: 'How the position was found.' })
  source!: PositionSource | null;

  @Field(() => String, { nullable: true, description: 'The callsign, trimmed.' })
  callsign!: string | null;

  @Field(() => String, { nullable: true, description: 'The transponder code, as four octal digits.' })
  squawk!: string | null;

  @Field(() => Int, { nullable: true, description: 'Barometric altitude, in feet.' })
  altitudeFt!: number | null;

  @Field(() => Int, { nullable: true, description: 'Altitude by satellite navigation, in feet.' })
  geometricAltitudeFt!: number | null;

  @Field(() => Float, { nullable: true, description: 'Speed over the ground, in knots.' })
  groundSpeedKt!: number | null;

  @Field(() => Float, { nullable: true, description: 'Direction of travel, in degrees clockwise from true north.' })
  trackDeg!: number | null;

  @Field(() => Int, { nullable: true, description: 'Rate of climb, in feet a minute.' })
  verticalRateFpm!: number | null;

  @Field(() => Boolean, { nullable: true, description: 'Whether the aircraft is on the ground.' })
  onGround!: boolean | null;

  @Field(() => Boolean, { nullable: true, description: 'Whether its flag or its squawk declares an emergency.' })
  emergency!: boolean | null;

  @Field(() => String, { description: 'The version of the transform that made this message.' })
  transformVersion!: string;
}
