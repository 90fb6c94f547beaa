import { type GraphQLInputType, isNonNullType } from 'graphql';

/** Variables, arguments or an input object, by name. */
export type Values = Record<string, unknown>;

/** graphql-js is then asked, and says what is wrong in the words that clients know. */
export const INVALID = Symbol('invalid');

/**
 * One step of the specification's input coercion, with all that the types decide settled ahead, as a plan does for
 * output. Deciding it for each request takes a tenth of a live query's time. Undefined means that no value is given.
 */
export type Read<Source> = (source: Source) => unknown;

/** An argument, a variable or an input type's field. */
export interface Member {
  name: string;
  type: GraphQLInputType;
  defaultValue: unknown;
}

/** Callers name their variables, and `__proto__` must be a name like any other. */
const NOTHING_INHERITED = Object.create(null) as object;

/** Reads an object. `readerOf` gives nothing for a member that is never given. */
export function objectReader<Source>(
  members: readonly Member[],
  isOneOf: boolean,
  readerOf: (member: Member) => Read<Source> | undefined,
): Read<Source> {
  const steps = members
    .map((member) => {
      const { name, type, defaultValue } = member;
      return { name, defaultValue, isRequired: isNonNullType(type), read: readerOf(member) };
    })
    .filter(({ defaultValue, isRequired, read }) => read || isRequired || defaultValue !== undefined);

  return (source) => {
    const object = Object.create(NOTHING_INHERITED) as Record<string, unknown>;
    let count = 0;
    for (const { name, defaultValue, isRequired, read } of steps) {
      const given = read?.(source);
      const value = given === undefined ? defaultValue : given;
      if (value === INVALID || (value == null && isRequired) || (value === null && isOneOf)) return INVALID;
      if (value === undefined) continue;
      object[name] = value;
      count++;
    }
    return isOneOf && count !== 1 ? INVALID : object;
  };
}
