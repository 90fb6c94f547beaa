import { Ctx, Query, Resolver } from 'type-graphql';
import { type LineageGraph, lineageGraph } from '../../ingest/lineage/lineage-graph.js';
import { findFlows } from '../../src/store/audit/find-flows.js';
import type { Context } from '../context.js';
import { LineageGraphType } from './lineage-types.js';

@Resolver()
export class LineageResolver {
  @Query(() => LineageGraphType, {
    nullable: true,
    description: 'The pipeline as it is: from the stored data, the running supervisors and the table declarations.',
  })
  async lineage(@Ctx() { topology, store, reader, supervisors }: Context): Promise<LineageGraph> {
    const [flows, statuses] = await Promise.all([findFlows(reader), supervisors?.statuses() ?? []]);
    return lineageGraph(topology, store, flows, statuses);
  }
}
