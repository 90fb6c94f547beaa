import type { Position } from '../../src/model/report.js';
import { checkKept } from '../../src/store/check-kept.js';
import { type PositionRequest, readPositions } from '../../src/store/positions/read-positions.js';
import { MESSAGES } from '../../src/store/tables/tables.js';
import type { Context } from '../context.js';
import { defineLoader } from '../define-loader.js';

const load = defineLoader<PositionRequest, Position[]>(({ reader }, requests) => readPositions(reader, requests));

/** Tracks and single positions alike, so that all that are wanted together share their queries. */
export async function loadPositions(context: Context, request: PositionRequest): Promise<Position[]> {
  // Before it joins a batch, so that one expired track does not fail the others.
  checkKept(context.reader, MESSAGES, request.period);
  return load(context, request);
}
