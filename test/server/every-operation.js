import {
  getNamedType,
  getNullableType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isObjectType,
  isRequiredArgument,
  isRequiredInputField,
} from 'graphql';
import { roleFor } from '../../src/server/access/policy.js';

/**
 * An operation for every field of the schema, and one more for each of its optional arguments, input fields and enum
 * values. Each is `{ name, root, query, path, isLeaf }`. `sample(name, typeName, field)` gives a scalar's value.
 */
export function everyOperation(schema, sample) {
  /** All the ways to write a value, as `[label, literal]`. The first is the plainest. */
  function literals(name, inputType, field) {
    const type = getNullableType(inputType);
    if (type.name === 'Area') return areaLiterals(type, field);
    if (isListType(type)) return literals(name, type.ofType, field).map(([label, text]) => [label, `[${text}]`]);
    if (isEnumType(type)) return type.getValues().map((value) => [`.${value.name}`, value.name]);
    if (isInputObjectType(type)) {
      return choices(Object.values(type.getFields()), isRequiredInputField, field).map(([label, text]) => [
        label,
        `{${text}}`,
      ]);
    }
    return [['', JSON.stringify(sample(name, type.name, field))]];
  }

  /** Exactly one of its fields is given, and a polygon needs corners that differ. */
  function areaLiterals(type, field) {
    const polygon = '[{latitude: 40, longitude: -20}, {latitude: 40, longitude: 30}, {latitude: 70, longitude: 5}]';
    return Object.values(type.getFields()).map(({ name, type: inner }) => [
      `.${name}`,
      `{${name}: ${name === 'polygon' ? polygon : literals(name, inner, field)[0][1]}}`,
    ]);
  }

  /** The required members alone, and then with each other way to write one member. */
  function choices(members, isRequired, field) {
    const ways = new Map(members.map((member) => [member, literals(member.name, member.type, field)]));
    const write = (chosen, literal) =>
      members
        .filter((member) => member === chosen || isRequired(member))
        .map((member) => `${member.name}: ${member === chosen ? literal : ways.get(member)[0][1]}`)
        .join(', ');
    const others = members.flatMap((member) =>
      ways
        .get(member)
        .slice(isRequired(member) ? 1 : 0)
        .map(([label, literal]) => [`.${member.name}${label}`, write(member, literal)]),
    );
    return [['', write()], ...others];
  }

  const calls = (field) =>
    choices(field.args, isRequiredArgument, field).map(([label, text]) => [
      label,
      text ? `${field.name}(${text})` : field.name,
    ]);
  const isLeaf = (field) => isLeafType(getNamedType(field.type));

  /** The shortest way to each type, for the least role that has one. */
  const ways = new Map(
    ['query', 'mutation', 'subscription'].map((root) => [schema.getRootType(root), { root, steps: [] }]),
  );
  for (const role of ['VIEWER', 'AUDITOR', 'OPERATOR']) {
    for (const [type, { root, steps }] of ways) {
      for (const field of Object.values(type.getFields())) {
        const next = getNamedType(field.type);
        const isOpen = [role, null].includes(roleFor(`${type}.${field.name}`));
        if (isOpen && isObjectType(next) && !ways.has(next)) ways.set(next, { root, steps: [...steps, field] });
      }
    }
  }

  return [...ways].flatMap(([type, { root, steps }]) =>
    Object.values(type.getFields()).flatMap((field) => {
      const leaves = isLeaf(field) ? null : Object.values(getNamedType(field.type).getFields()).filter(isLeaf);
      const selection = leaves ? `{ __typename ${leaves.map((leaf) => calls(leaf)[0][1]).join(' ')} }` : '';
      return calls(field).map(([label, call]) => ({
        name: `${type}.${field.name}${label}`,
        root,
        query: `${root} { ${steps.reduceRight((inner, step) => `${calls(step)[0][1]} { ${inner} }`, `${call} ${selection}`)} }`,
        path: [...steps, field].map((step) => step.name),
        isLeaf: !leaves,
      }));
    }),
  );
}
