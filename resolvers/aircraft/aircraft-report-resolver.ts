import { Arg, FieldResolver, Float, Int, Resolver, Root } from 'type-graphql';
import { isLocated } from '../../src/model/aircraft-filter.js';
import { bearingDeg, distanceKm } from '../../src/model/geometry.js';
import type { Report } from '../../src/model/report.js';
import { PointInput, toPoint } from '../basics/point-input.js';
import { AircraftReportType } from './aircraft-report-type.js';
import { type Aircraft, AircraftType } from './aircraft-type.js';

@Resolver(() => AircraftReportType)
export class AircraftReportResolver {
  @FieldResolver(() => Int, {
    description: 'How many receivers heard this position or, for a state, the aircraft in the last minute.',
  })
  receiverCount(@Root() report: Report): number {
    return report.receiverIds.length;
  }

  @FieldResolver(() => Float, { nullable: true, description: 'Kilometres along the ground from a point.' })
  distanceKm(
    @Root() report: Report,
    @Arg('from', () => PointInput, { description: 'The point.' }) from: PointInput,
  ): number | null {
    const point = toPoint(from, 'from');
    return isLocated(report) ? distanceKm(point, report) : null;
  }

  @FieldResolver(() => Float, {
    nullable: true,
    description: 'Where to look from a point: degrees clockwise from true north.',
  })
  bearingDeg(
    @Root() report: Report,
    @Arg('from', () => PointInput, { description: 'The point.' }) from: PointInput,
  ): number | null {
    const point = toPoint(from, 'from');
    return isLocated(report) ? bearingDeg(point, report) : null;
  }

  @FieldResolver(() => AircraftType, { description: 'The aircraft that this is about.' })
  aircraft(@Root() report: Report): Aircraft {
    return { address: report.address };
  }
}
