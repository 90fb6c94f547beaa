import { Field, ID, ObjectType } from 'type-graphql';
import type { LineageGraph, LineageKind, LineageNode } from '../../ingest/lineage/lineage-graph.js';
import { defineEnum } from '../basics/define-enum.js';

const LineageKindEnum = defineEnum<LineageKind>('LineageKind', 'What a node of the lineage graph is.', {
  RECEIVER: 'A receiver that the store has messages from.',
  TOPIC: 'A Kafka topic, or the raw log of the embedded store.',
  JOB: 'A version of the transform, or a Druid supervisor.',
  TABLE: 'A table of the store.',
});

@ObjectType('LineageNode', { description: 'A place that data passes through.' })
class LineageNodeType implements LineageNode {
  @Field(() => ID, { description: 'Unique in the graph, and the same in every answer.' })
  id!: string;

  @Field(() => LineageKindEnum, { description: 'What it is.' })
  kind!: LineageKind;

  @Field(() => String, { description: 'Its name.' })
  name!: string;

  @Field(() => String, { nullable: true, description: "The transform's version. Each that left data has a node." })
  version!: string | null;
}

@ObjectType({ description: 'Data flows from one node to another.' })
class LineageEdge {
  @Field(() => LineageNodeType, { description: 'Upstream.' })
  from!: LineageNode;

  @Field(() => LineageNodeType, { description: 'Downstream.' })
  to!: LineageNode;
}

@ObjectType({ description: 'What a stored column is made from.' })
class ColumnLineage {
  @Field(() => String, { description: "The table's name." })
  table!: string;

  @Field(() => String, { description: "The column's name." })
  column!: string;

  @Field(() => [String], { description: 'Parts of the raw record, such as `sbs.altitude` or `header.ClientID`.' })
  sources!: string[];
}

@ObjectType('LineageGraph', { description: 'The way of the data, from receivers to tables.' })
export class LineageGraphType implements LineageGraph {
  @Field(() => [LineageNodeType], { description: 'Receivers, topics, jobs and tables.' })
  nodes!: LineageNode[];

  @Field(() => [LineageEdge], { description: 'The flows between them.' })
  edges!: LineageEdge[];

  @Field(() => [ColumnLineage], { description: 'Every column of every table.' })
  columns!: ColumnLineage[];
}
