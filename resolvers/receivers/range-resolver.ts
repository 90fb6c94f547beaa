import type { FeatureCollection } from 'geojson';
import { Arg, Args, Ctx, Field, FieldResolver, Float, Int, ObjectType, Resolver, Root } from 'type-graphql';
import { type Period, widenTo } from '../../src/model/period.js';
import { farthestBySector, outlineGeoJson } from '../../src/model/receivers/range-outline.js';
import { ALTITUDE_BAND_FT, COVERAGE_BUCKET_MS, SECTOR_DEG } from '../../src/store/tables/tables.js';
import { badArgument } from '../basics/bad-argument.js';
import { GeoJson } from '../basics/geo-json.js';
import { PeriodType } from '../basics/period-type.js';
import { toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { DuringArgs } from './during-args.js';
import { loadReaches } from './loaders.js';
import { ReceiverType } from './receiver-type.js';

@ObjectType('RangeSector', { description: `How far a receiver heard in ${SECTOR_DEG} degrees of the compass.` })
class RangeSectorType {
  @Field(() => Int, { description: 'Where the sector starts, in degrees clockwise from true north.' })
  bearingDeg!: number;

  @Field(() => Float, { description: 'Kilometres to its farthest confirmed position.' })
  rangeKm!: number;
}

@ObjectType('RangeOutline', { description: 'How far a receiver heard in each direction.' })
class RangeOutlineType {
  @Field(() => PeriodType, { description: 'The range asked for, widened to whole hours.' })
  period!: Period;

  @Field(() => [RangeSectorType], { description: 'Clockwise from north. A sector with no position is left out.' })
  sectors!: RangeSectorType[];

  @Field(() => GeoJson, {
    description:
      'For each location that it declared, a MultiPolygon of the sectors, with the properties `latitude`, `longitude` and `maxRangeKm`.',
  })
  geoJson!: FeatureCollection;
}

@Resolver(() => ReceiverType)
export class RangeResolver {
  @FieldResolver(() => RangeOutlineType, {
    nullable: true,
    description:
      'The farthest confirmed position per bearing. An altitude bound leaves out positions with no barometric altitude.',
  })
  async range(
    @Root() { id }: ReceiverType,
    @Ctx() context: Context,
    @Args(() => DuringArgs) { during }: DuringArgs,
    @Arg('minAltitudeFt', () => Int, { nullable: true, description: 'From this many feet: a multiple of 5,000.' })
    minAltitudeFt: number | null = null,
    @Arg('maxAltitudeFt', () => Int, {
      nullable: true,
      description: 'Up to but not including this many feet: a multiple of 5,000.',
    })
    maxAltitudeFt: number | null = null,
  ): Promise<RangeOutlineType> {
    const period = widenTo(toPeriod(during), COVERAGE_BUCKET_MS);
    checkAltitudes(minAltitudeFt, maxAltitudeFt);
    const reaches = await loadReaches(context, id, { period, minAltitudeFt, maxAltitudeFt });
    return {
      period,
      sectors: farthestBySector(reaches),
      get geoJson() {
        return outlineGeoJson(reaches, SECTOR_DEG);
      },
    };
  }
}

function checkAltitudes(minAltitudeFt: number | null, maxAltitudeFt: number | null): void {
  for (const [name, altitudeFt] of Object.entries({ minAltitudeFt, maxAltitudeFt })) {
    if (altitudeFt !== null && altitudeFt % ALTITUDE_BAND_FT !== 0) {
      throw badArgument(name, `must be a multiple of ${ALTITUDE_BAND_FT}, not ${altitudeFt}`);
    }
  }
  if (minAltitudeFt !== null && maxAltitudeFt !== null && minAltitudeFt >= maxAltitudeFt) {
    throw badArgument('maxAltitudeFt', 'must be above `minAltitudeFt`');
  }
}
