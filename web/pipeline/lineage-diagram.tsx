import type { ReactNode } from 'react';
import type { PipelineQuery } from '../generated/graphql';

type Graph = NonNullable<PipelineQuery['lineage']>;

const WIDTH = 340;
const ROW_HEIGHT = 44;
const BOX = { width: 162, height: 34 };
const MAX_NAME_LENGTH = 24;
/** More would push the rest of the graph out of sight. */
const MAX_RECEIVERS = 8;

/** The graph from top to bottom, two nodes a row, each below all that feed it. `notes` are by node name. */
export function LineageDiagram({ graph, notes }: { graph: Graph; notes: Map<string, string> }): ReactNode {
  const hidden = new Set(graph.nodes.filter(({ kind }) => kind === 'RECEIVER').slice(MAX_RECEIVERS));
  const nodes = graph.nodes.filter((node) => !hidden.has(node));
  const depthOf = (id: string): number =>
    Math.max(0, ...graph.edges.filter(({ to }) => to.id === id).map(({ from }) => 1 + depthOf(from.id)));
  const depths = nodes.map(({ id }) => depthOf(id));

  const places = new Map<string, { x: number; y: number }>();
  let height = 0;
  for (let depth = 0; depth <= Math.max(...depths); depth++) {
    const level = nodes.filter((_, at) => depths[at] === depth);
    level.forEach(({ id }, at) => {
      const isAlone = at === level.length - 1 && at % 2 === 0;
      const x = isAlone ? WIDTH / 2 : at % 2 === 0 ? BOX.width / 2 + 1 : WIDTH - BOX.width / 2 - 1;
      places.set(id, { x, y: height + ROW_HEIGHT * Math.floor(at / 2) + BOX.height / 2 + 1 });
    });
    height += ROW_HEIGHT * Math.ceil(level.length / 2) + 22;
  }

  return (
    <figure className="lineage">
      <svg viewBox={`0 0 ${WIDTH} ${height - 28}`} role="group" aria-label="The way of the data">
        {graph.edges.map(({ from, to }) => {
          const [a, b] = [places.get(from.id), places.get(to.id)];
          return (
            a &&
            b && (
              <path key={from.id + to.id} d={`M${a.x} ${a.y}C${WIDTH / 2} ${a.y} ${WIDTH / 2} ${b.y} ${b.x} ${b.y}`} />
            )
          );
        })}
        {nodes.map(({ id, kind, name, version }) => (
          <g key={id} className={kind.toLowerCase()} transform={`translate(${places.get(id)!.x} ${places.get(id)!.y})`}>
            <title>{version ? `${name} ${version}` : name}</title>
            <rect x={-BOX.width / 2} y={-BOX.height / 2} rx={6} {...BOX} />
            <text y={-2}>{name.length > MAX_NAME_LENGTH ? `…${name.slice(1 - MAX_NAME_LENGTH)}` : name}</text>
            <text y={11} className="note">
              {(kind === 'JOB' && notes.get(name)) || kind.toLowerCase()}
            </text>
          </g>
        ))}
      </svg>
      {hidden.size > 0 && <figcaption>{hidden.size} more receivers are not drawn.</figcaption>}
    </figure>
  );
}
