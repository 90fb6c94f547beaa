import { type ClassType, Field, ObjectType } from 'type-graphql';
import { ContrailError } from '../../src/model/contrail-error.js';
import { badArgument } from './bad-argument.js';

@ObjectType({ description: 'Where a page stands in its list.' })
class PageInfo {
  @Field(() => Boolean, { description: 'Whether more follows `endCursor`.' })
  hasNextPage!: boolean;

  @Field(() => Boolean, { description: 'Whether this page was asked for with `after`.' })
  hasPreviousPage!: boolean;

  @Field(() => String, { nullable: true, description: 'The cursor of the first node; null on an empty page.' })
  startCursor!: string | null;

  @Field(() => String, { nullable: true, description: 'Pass it as `after` for the next page; null on an empty page.' })
  endCursor!: string | null;
}

export interface Connection<Node> {
  edges: { cursor: string; node: Node }[];
  nodes: Node[];
  pageInfo: PageInfo;
}

/** The `<name>Connection` type, with its `<name>Edge`. */
export function connectionType(name: string, nodeType: () => ClassType): ClassType {
  @ObjectType(`${name}Edge`, { description: `One ${name} and its place in a list.` })
  class EdgeType {
    @Field(() => String, { description: 'Pass it as `after` to go on from here.' })
    cursor!: string;

    @Field(nodeType, { description: `The ${name}.` })
    node!: unknown;
  }

  @ObjectType(`${name}Connection`, { description: `A page of ${name} nodes.` })
  class ConnectionType {
    @Field(() => [EdgeType], { description: 'The nodes, each with its cursor.' })
    edges!: EdgeType[];

    @Field(() => [nodeType()], { description: 'The nodes alone.' })
    nodes!: unknown[];

    @Field(() => PageInfo, { description: 'How to go on.' })
    pageInfo!: PageInfo;
  }
  return ConnectionType;
}

export interface PageArguments {
  first: number;
  after?: string | null;
}

/** `found` is what follows `after`: one node more than `first` shows that there is a next page. */
export function toConnection<Node>(
  found: readonly Node[],
  { first, after }: PageArguments,
  cursorOf: (node: Node) => string,
): Connection<Node> {
  const nodes = found.slice(0, first);
  return {
    nodes,
    get edges() {
      return nodes.map((node) => ({ cursor: cursorOf(node), node }));
    },
    pageInfo: {
      hasNextPage: found.length > first,
      hasPreviousPage: after != null,
      startCursor: nodes.length > 0 ? cursorOf(nodes[0]) : null,
      endCursor: nodes.length > 0 ? cursorOf(nodes[nodes.length - 1]) : null,
    },
  };
}

export function checkFirst(first: number, limit: number): number {
  if (first < 0) throw badArgument('first', `must not be negative, but is ${first}`);
  if (first > limit) throw new ContrailError('LIMIT_EXCEEDED', `Argument "first" is over its limit of ${limit}.`);
  return first;
}
