import type { Flow } from '../../src/store/audit/find-flows.js';
import type { Store } from '../../src/store/store.js';
import { columnsOf } from '../../src/store/tables/columns.js';
import { TABLES } from '../../src/store/tables/tables.js';
import type { SupervisorStatus } from '../supervisors/supervisor-status.js';
import { TRANSFORM_VERSION } from '../transform/transform-version.js';
import { rawSources } from './raw-sources.js';
import type { Topology } from './topology.js';

export type LineageKind = 'RECEIVER' | 'TOPIC' | 'JOB' | 'TABLE';

export interface LineageNode {
  id: string;
  kind: LineageKind;
  name: string;
  version: string | null;
}

export interface LineageGraph {
  nodes: LineageNode[];
  edges: { from: LineageNode; to: LineageNode }[];
  columns: { table: string; column: string; sources: string[] }[];
}

/** The way of the data: from what the store says has flowed, what the supervisors do, and the tables' declarations. */
export function lineageGraph(
  topology: Topology,
  store: Pick<Store, 'tableName'>,
  flows: Flow[],
  supervisors: SupervisorStatus[],
): LineageGraph {
  const nodes = new Map<string, LineageNode>();
  const edges = new Map<string, LineageGraph['edges'][number]>();
  const node = (kind: LineageKind, name: string, version: string | null = null): LineageNode => {
    const id = `${kind.toLowerCase()}:${name}${version === null ? '' : `@${version}`}`;
    if (!nodes.has(id)) nodes.set(id, { id, kind, name, version });
    return nodes.get(id)!;
  };
  const link = (from: LineageNode, to: LineageNode): unknown => edges.set(`${from.id}\n${to.id}`, { from, to });

  for (const { receiverId, topic } of flows) link(node('RECEIVER', receiverId), node('TOPIC', topic));
  const tables = TABLES.map((table) => node('TABLE', store.tableName(table)));
  const outputs = topology.outputTopics
    ? Object.values(topology.outputTopics).map((name) => node('TOPIC', name))
    : tables;
  for (const { topic, transformVersion } of [
    ...flows,
    { topic: topology.rawTopic, transformVersion: TRANSFORM_VERSION },
  ]) {
    const transform = node('JOB', 'transform', transformVersion);
    link(node('TOPIC', topic), transform);
    for (const output of outputs) link(transform, output);
  }
  for (const { id, topic } of supervisors) {
    if (topic === null) continue;
    const supervisor = node('JOB', `${id} supervisor`);
    link(node('TOPIC', topic), supervisor);
    link(supervisor, node('TABLE', id));
  }

  const columns = TABLES.flatMap((table) =>
    columnsOf(table).map(({ name, fields }) => ({
      table: store.tableName(table),
      column: name,
      sources: rawSources(fields),
    })),
  );
  return { nodes: [...nodes.values()], edges: [...edges.values()], columns };
}
