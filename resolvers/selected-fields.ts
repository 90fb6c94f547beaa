import { type FieldNode, type GraphQLResolveInfo, Kind, type SelectionSetNode } from 'graphql';

/**
 * The names of the fields asked for at `path` below the field being resolved, through fragments and aliases. It counts
 * skipped fields too: it is for reading no less than is needed, never for deciding what to answer.
 */
export function selectedFields(info: GraphQLResolveInfo, ...path: string[]): Set<string> {
  let fields = fieldsBelow(info.fieldNodes, info);
  for (const name of path) {
    const matching = fields.filter((field) => field.name.value === name);
    fields = fieldsBelow(matching, info);
  }
  return new Set(fields.map((field) => field.name.value));
}

function fieldsBelow(parents: readonly FieldNode[], { fragments }: GraphQLResolveInfo): FieldNode[] {
  const fields: FieldNode[] = [];
  // A set visits what is added while it is walked, and each fragment once however often it is spread.
  const sets = new Set<SelectionSetNode | undefined>(parents.map((parent) => parent.selectionSet));
  for (const set of sets) {
    for (const selection of set?.selections ?? []) {
      if (selection.kind === Kind.FIELD) fields.push(selection);
      else if (selection.kind === Kind.INLINE_FRAGMENT) sets.add(selection.selectionSet);
      else sets.add(fragments[selection.name.value].selectionSet);
    }
  }
  return fields;
}
