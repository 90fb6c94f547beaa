import { Ctx, Field, FieldResolver, ObjectType, Resolver, Root } from 'type-graphql';
import { ContrailError } from '../../src/model/contrail-error.js';
import type { Message } from '../../src/model/message.js';
import { type Reading, type Report, REPORT_FIELDS, type ReportField } from '../../src/model/report.js';
import { AircraftReportType } from '../aircraft/aircraft-report-type.js';
import { defineEnum } from '../basics/define-enum.js';
import type { Context } from '../context.js';
import { loadMessage } from '../messages/load-message.js';
import { MessageType } from '../messages/message-type.js';

const ReportFieldEnum = defineEnum<ReportField>('ReportField', 'A measured field of a state or a position.', {
  POSITION: '`latitude`, `longitude` and `source`.',
  CALLSIGN: '`callsign`.',
  SQUAWK: '`squawk`.',
  ALTITUDE: '`altitudeFt`.',
  GEOMETRIC_ALTITUDE: '`geometricAltitudeFt`.',
  GROUND_SPEED: '`groundSpeedKt`.',
  TRACK: '`trackDeg`.',
  VERTICAL_RATE: '`verticalRateFpm`.',
  ON_GROUND: '`onGround`.',
  EMERGENCY: '`emergency`.',
});

@ObjectType({ description: 'Where one value came from.' })
class FieldSource {
  @Field(() => ReportFieldEnum, { description: 'The field.' })
  field!: ReportField;

  @Field(() => MessageType, { description: 'The message that supplied its value.' })
  message!: Message;
}

@ObjectType({ description: 'The messages behind a state or a position.' })
class Provenance {
  @Field(() => [MessageType], { description: 'Every copy of the position, earliest first.' })
  receptions!: Message[];

  @Field(() => [FieldSource], {
    description: 'For each measured field that is not null, the message that its value came from.',
  })
  fields!: FieldSource[];
}

@Resolver(() => AircraftReportType)
export class ProvenanceResolver {
  @FieldResolver(() => Provenance, { nullable: true, description: 'The raw lines and the receivers behind this.' })
  async provenance(@Root() report: Report, @Ctx() context: Context): Promise<Provenance> {
    const sources = REPORT_FIELDS.flatMap((field) => {
      const reading = report.sources[field];
      return reading ? [messageOf(context, reading).then((message) => ({ field, message }))] : [];
    });
    const [receptions, fields] = await Promise.all([
      Promise.all(report.receptions.map((reading) => messageOf(context, reading))),
      Promise.all(sources),
    ]);
    return { receptions, fields };
  }
}

/** A live report holds whole messages, so its provenance needs no store. A stored one holds a few columns. */
async function messageOf(context: Context, reading: Reading | Message): Promise<Message> {
  const message = 'raw' in reading ? reading : await loadMessage(context, reading);
  if (!message) throw new ContrailError('UNAVAILABLE', 'A message left the store while it was being read. Try again.');
  return message;
}
