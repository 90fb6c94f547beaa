import { registerEnumType } from 'type-graphql';

/** A GraphQL enum over a union of strings. The compiler sees to it that every value is there, with a description. */
export function defineEnum<Value extends string>(
  name: string,
  description: string,
  descriptions: Record<Value, string>,
): Record<string, string> {
  const entries = Object.entries<string>(descriptions);
  const values = Object.fromEntries(entries.map(([value]) => [value, value]));
  const valuesConfig = Object.fromEntries(entries.map(([value, text]) => [value, { description: text }]));
  registerEnumType(values, { name, description, valuesConfig });
  return values;
}
