import type { FeatureCollection } from 'geojson';
import { cellArea } from 'h3-js';
import { Arg, Args, Ctx, FieldResolver, Float, ID, Int, Query, Resolver, Root } from 'type-graphql';
import { cellCorners } from '../../src/model/cells.js';
import { splitPolygon } from '../../src/model/geo-json.js';
import { STORED_RESOLUTION } from '../../src/store/coverage/cell-at.js';
import { type Coverage, findCoverage } from '../../src/store/coverage/find-coverage.js';
import { AreaInput, toArea } from '../aircraft/area-input.js';
import { badArgument } from '../basics/bad-argument.js';
import { GeoJson } from '../basics/geo-json.js';
import { toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { DuringArgs } from '../receivers/during-args.js';
import { CoverageType } from './coverage-type.js';

@Resolver(() => CoverageType)
export class CoverageResolver {
  @Query(() => CoverageType, { nullable: true, description: "The network's coverage in H3 cells." })
  coverage(
    @Ctx() { reader }: Context,
    @Args(() => DuringArgs) { during }: DuringArgs,
    @Arg('resolution', () => Int, {
      defaultValue: STORED_RESOLUTION,
      description:
        'From 0 to 5. A cell has about 250 square kilometres at 5, and seven times as many at each step down.',
    })
    resolution: number,
    @Arg('area', () => AreaInput, {
      nullable: true,
      description: "Keeps the whole cells whose centre or a corner is in it, and the one that holds the area's middle.",
    })
    area?: AreaInput | null,
    @Arg('excludeReceiverIds', () => [ID], { nullable: true, description: 'Answers as if these had sent nothing.' })
    excludeReceiverIds?: string[] | null,
  ): Promise<Coverage> {
    if (resolution < 0 || resolution > STORED_RESOLUTION) {
      throw badArgument('resolution', `must be from 0 to ${STORED_RESOLUTION}, not ${resolution}`);
    }
    const period = toPeriod(during);
    return findCoverage(reader, { period, resolution, area: area && toArea(area, 'area'), excludeReceiverIds });
  }

  @FieldResolver(() => Float, { description: 'The sum of the cells, in square kilometres.' })
  areaKm2(@Root() { cells }: Coverage): number {
    return cells.reduce((sum, cell) => sum + cellArea(cell.h3, 'km2'), 0);
  }

  @FieldResolver(() => GeoJson, { description: 'A MultiPolygon for each cell, with its fields as the properties.' })
  geoJson(@Root() { cells }: Coverage): FeatureCollection {
    return {
      type: 'FeatureCollection',
      features: cells.map((cell) => ({
        type: 'Feature',
        properties: cell,
        geometry: { type: 'MultiPolygon', coordinates: splitPolygon(cellCorners(cell.h3)) },
      })),
    };
  }
}
