import { getDirectiveValues, GraphQLIncludeDirective, GraphQLSkipDirective } from 'graphql';
import type { SelectionNode } from 'graphql';
import { type Interval, INTERVAL_MS } from '../../../resolvers/traffic/interval.js';
import { DAY_MS, HOUR_MS } from '../../model/period.js';
import type { Caller } from '../../model/role.js';
import { guardArguments } from '../access/guard-arguments.js';
import { requireRole } from '../access/require-role.js';
import { argumentValues } from '../inputs/argument-values.js';
import type { Values } from '../inputs/object-reader.js';
import { LIMITS } from '../limits.js';
import type { OutlinedField } from './outline.js';
import { overLimit } from './over-limit.js';
import { type Bounds, valuesCost } from './price.js';

/** The arguments that mean the same wherever they appear in the schema. */
interface SizingArguments {
  first?: number | null;
  maxPoints?: number | null;
  during?: { from: number; to: number } | null;
  interval?: Interval | null;
  filter?: { addresses?: unknown[] | null } | null;
}

/** "From 1970 on" is a common way to ask for everything, and reads only what is stored. */
const LONGEST_SCAN_MS = 366 * DAY_MS;
const UNBOUNDED: Bounds = { count: null, spanMs: null, intervalMs: null };

interface Reads {
  readsHistory: boolean;
  readsProvenance: boolean;
}

/** What an operation costs and reads. Refuses the first thing that the caller may not use, and a cost over the limit. */
export function assess(rootFields: OutlinedField[], variables: Values, caller: Caller): Reads & { cost: number } {
  const usage = { cost: 0, readsHistory: false, readsProvenance: false };
  // Field by field, since going through a long variable for each of many aliases is itself much work.
  for (const field of rootFields) {
    usage.cost += costOf([field], variables, caller, UNBOUNDED, usage);
    if (usage.cost > LIMITS.cost) {
      const advice = 'Ask for less at a time: a shorter range, fewer filters, or a smaller `first` or `maxPoints`.';
      throw overLimit(`The query's cost is ${Math.ceil(usage.cost)} or more`, LIMITS.cost, advice);
    }
  }
  return usage;
}

/** Skipped fields do not count. Notes in `reads` what the others read. */
function costOf(fields: OutlinedField[], variables: Values, caller: Caller, inherited: Bounds, reads: Reads): number {
  let cost = 0;
  for (const field of fields) {
    const { coordinate, definition, node, role, price, dataSource, conditions, children } = field;
    if (conditions.some((condition) => isSkipped(condition, variables))) continue;
    requireRole(caller, role, coordinate);

    if (dataSource === 'history') {
      reads.readsHistory = true;
      reads.readsProvenance ||= definition.name === 'provenance';
    }

    let bounds = UNBOUNDED;
    if (definition.args.length > 0) {
      const values = argumentValues(definition, node, variables);
      guardArguments(field, values, caller);
      bounds = boundsOf(values, coordinate);
      cost += valuesCost(values);
      if (dataSource === 'historyWithAt' && values.at != null) reads.readsHistory = true;
    }

    const scanCost = ((bounds.spanMs ?? 0) / HOUR_MS) * price.perHourScanned;
    const length = price.length?.(bounds === UNBOUNDED ? inherited : bounds) ?? 1;
    const itemCost =
      children.length > 0 ? costOf(children, variables, caller, price.length ? UNBOUNDED : bounds, reads) : 0;
    cost += price.each + scanCost + length * itemCost;
  }
  return cost;
}

function isSkipped(node: SelectionNode, variables: Values): boolean {
  return (
    getDirectiveValues(GraphQLSkipDirective, node, variables)?.if === true ||
    getDirectiveValues(GraphQLIncludeDirective, node, variables)?.if === false
  );
}

/** Resolvers refuse a negative count or a reversed range. Here they only must not pay for other fields. */
function boundsOf({ first, maxPoints, during, interval, filter }: SizingArguments, coordinate: string): Bounds {
  const named = coordinate.endsWith('.airspace') ? filter?.addresses?.length : null;
  const count = first ?? maxPoints;
  return {
    count: count == null ? null : Math.max(0, Math.min(count, named || Infinity)),
    spanMs: during ? Math.max(0, Math.min(during.to - during.from, LONGEST_SCAN_MS)) : null,
    intervalMs: interval ? INTERVAL_MS[interval] : null,
  };
}
