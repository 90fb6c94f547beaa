import { type DocumentNode, type FragmentDefinitionNode, Kind, type SelectionSetNode } from 'graphql';
import { LIMITS } from '../limits.js';
import { overLimit } from './over-limit.js';

/**
 * Refuses a document that is too large once its fragments are spread out, and returns how many selections it has. It
 * runs before validation, which such a document would keep busy for minutes, so it assumes nothing to be valid.
 */
export function checkShape(document: DocumentNode): number {
  const fragments = document.definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
  const fragmentsByName = new Map(fragments.map((fragment) => [fragment.name.value, fragment]));
  const unvisited = new Set(fragments);
  const spreading = new Set<FragmentDefinitionNode>();
  let selectionCount = 0;
  let aliasCount = 0;

  function visitSet({ selections }: SelectionSetNode, place: Place, depth: number): void {
    if (depth > LIMITS.depth) throw overLimit('The query is nested too deeply', LIMITS.depth, SPLIT);
    for (const selection of selections) {
      if (++selectionCount > LIMITS.selections) {
        throw overLimit('The query has too many selections, with its fragments spread out', LIMITS.selections, SPLIT);
      }
      if (selection.kind === Kind.INLINE_FRAGMENT) visitSet(selection.selectionSet, place, depth);
      else if (selection.kind === Kind.FRAGMENT_SPREAD) spread(fragmentsByName.get(selection.name.value), place, depth);
      else {
        if (selection.alias && ++aliasCount > LIMITS.aliases) {
          throw overLimit('The query has too many aliases', LIMITS.aliases, SPLIT);
        }
        const below = place.enter((selection.alias ?? selection.name).value);
        if (selection.selectionSet) visitSet(selection.selectionSet, below, depth + 1);
      }
    }
  }

  function spread(fragment: FragmentDefinitionNode | undefined, place: Place, depth: number): void {
    if (!fragment || spreading.has(fragment)) return;
    unvisited.delete(fragment);
    spreading.add(fragment);
    visitSet(fragment.selectionSet, place, depth);
    spreading.delete(fragment);
  }

  for (const definition of document.definitions) {
    if (definition.kind === Kind.OPERATION_DEFINITION) visitSet(definition.selectionSet, new Place(), 1);
  }
  for (const fragment of unvisited) spread(fragment, new Place(), 1);
  return selectionCount;
}

const SPLIT = 'Split it into smaller ones.';

/** A place in the answer, and how often the query asks for it. */
class Place {
  count = 0;
  private readonly below = new Map<string, Place>();

  enter(name: string): Place {
    const place = this.below.get(name) ?? new Place();
    this.below.set(name, place);
    if (++place.count > LIMITS.repeats) {
      throw overLimit(`The query repeats "${name}" too often in one place`, LIMITS.repeats, 'Once is enough.');
    }
    return place;
  }
}
