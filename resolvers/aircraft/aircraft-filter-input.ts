import { Field, ID, InputType, Int } from 'type-graphql';
import type { AircraftFilter } from '../../src/model/aircraft-filter.js';
import { SQUAWK } from '../../src/model/squawk.js';
import { badArgument } from '../basics/bad-argument.js';
import { toAddress } from '../basics/to-address.js';
import { AreaInput, toArea } from './area-input.js';

@InputType('AircraftFilter', {
  description:
    'Conditions on a state or a position, all of which must hold. An unknown value meets none, and an empty list matches nothing.',
})
export class AircraftFilterInput {
  @Field(() => AreaInput, { nullable: true, description: 'Inside this area.' })
  area?: AreaInput | null;

  @Field(() => [ID], { nullable: true, description: 'One of these addresses, in either case.' })
  addresses?: string[] | null;

  @Field(() => String, {
    nullable: true,
    description: 'A callsign that starts with this, in either case. The empty string matches any known callsign.',
  })
  callsignPrefix?: string | null;

  @Field(() => [String], { nullable: true, description: 'One of these squawks.' })
  squawks?: string[] | null;

  @Field(() => Int, { nullable: true, description: 'At least this high in feet: barometric if known, else geometric.' })
  minAltitudeFt?: number | null;

  @Field(() => Int, { nullable: true, description: 'At most this high in feet: barometric if known, else geometric.' })
  maxAltitudeFt?: number | null;

  @Field(() => Boolean, { nullable: true, description: 'Known to be on the ground; or, with false, not known to be.' })
  onGround?: boolean | null;

  @Field(() => Boolean, { nullable: true, description: 'Known to have an emergency; or, with false, not known to.' })
  emergency?: boolean | null;

  @Field(() => [ID], { nullable: true, description: 'Heard by one of these receivers, among any others.' })
  receiverIds?: string[] | null;
}

export function toAircraftFilter(input: AircraftFilterInput | null | undefined): AircraftFilter {
  const { area, addresses, callsignPrefix, squawks, minAltitudeFt, maxAltitudeFt, receiverIds } = input ?? {};
  if ((minAltitudeFt ?? -Infinity) > (maxAltitudeFt ?? Infinity)) {
    throw badArgument('filter.minAltitudeFt', 'is above `maxAltitudeFt`');
  }
  return {
    area: area ? toArea(area, 'filter.area') : undefined,
    addresses: addresses ? new Set(addresses.map((address) => toAddress(address, 'filter.addresses'))) : undefined,
    callsignPrefix: callsignPrefix?.trim().toUpperCase(),
    squawks: squawks ? new Set(squawks.map(toSquawk)) : undefined,
    minAltitudeFt: minAltitudeFt ?? undefined,
    maxAltitudeFt: maxAltitudeFt ?? undefined,
    onGround: input?.onGround ?? undefined,
    emergency: input?.emergency ?? undefined,
    receiverIds: receiverIds ? new Set(receiverIds) : undefined,
  };
}

function toSquawk(text: string): string {
  if (!SQUAWK.test(text)) throw badArgument('filter.squawks', 'must each be up to four digits from 0 to 7');
  return text.padStart(4, '0');
}
