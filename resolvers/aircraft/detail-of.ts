import type { GraphQLResolveInfo } from 'graphql';
import { FIELD_RULES, VALUE_FIELDS } from '../../src/model/fusion/fields.js';
import type { Detail } from '../../src/store/positions/detail.js';
import { selectedFields } from '../selected-fields.js';

/** The ways from a field down to the reports that it gives. */
const PATHS = [[], ['positions'], ['states'], ['nodes'], ['edges', 'node']];

const details = new WeakMap<object, Detail>();

/** What the selection needs of the reports that a field gives: itself, or in a track, an airspace or a connection. */
export function detailOf(info: GraphQLResolveInfo): Detail {
  return details.getOrInsertComputed(info.fieldNodes, () => {
    const names = new Set(PATHS.flatMap((path) => [...selectedFields(info, ...path)]));
    const wantsSources = PATHS.some((path) => selectedFields(info, ...path, 'provenance').has('fields'));
    const fields = VALUE_FIELDS.filter((field) => wantsSources || names.has(FIELD_RULES[field].property));
    return { fields, withKeys: names.has('provenance'), withSource: names.has('source') };
  });
}
