import { getNamedType, isObjectType } from 'graphql';

const VARIABLES = { yes: 'Boolean!', no: 'Boolean!', maybe: 'Boolean = true' };

/**
 * A valid operation of random fields, aliases, fragments and directives, drawn with fast-check's `gen`. `choices`
 * gives for a type the fields to pick from, each with its arguments, such as `track(maxPoints: 3)`. `wrap` puts the
 * selection into an operation's body, and `declared` holds the types of the variables that all those may use.
 */
export function randomOperation(draw, { kind = 'query', type, choices, wrap = (text) => text, declared = {} }) {
  const fragments = [];
  const pick = (items) => items[draw(items.length)];
  const directive = () =>
    draw(4) > 0 ? '' : ` @${pick(['skip', 'include'])}(if: ${pick(['true', 'false', '$yes', '$no', '$maybe'])})`;

  function selection(parent, depth) {
    return `{ ${Array.from({ length: 1 + draw(5) }, () => part(parent, depth)).join(' ')} }`;
  }

  function part(parent, depth) {
    const form = depth > 0 ? draw(8) : 7;
    if (form > 1) return field(parent, depth);
    const on = pick([parent, ...(parent.getInterfaces?.() ?? [])]);
    if (form === 0) return `... ${draw(3) > 0 ? `on ${on}` : ''}${directive()} ${selection(on, depth - 1)}`;
    const body = selection(on, depth - 1);
    const name = `F${fragments.length}`;
    fragments.push(`fragment ${name} on ${on} ${body}`);
    return `...${name}${directive()}`;
  }

  function field(parent, depth) {
    const options = ['__typename', ...choices(parent)];
    const index = draw(options.length);
    const [name] = options[index].split('(');
    const below = getNamedType(parent.getFields()[name]?.type);
    if (isObjectType(below) && depth <= 0) return '__typename';
    // Fields that share a key must agree in their arguments.
    const hasArguments = name !== options[index];
    const alias = hasArguments || draw(4) === 0 ? `${options[index].replace(/\W/g, '')}_${draw(2)}: ` : '';
    return `${alias}${options[index]}${directive()}${isObjectType(below) ? ` ${selection(below, depth - 1)}` : ''}`;
  }

  const body = `${wrap(selection(type, 3))}\n${fragments.join('\n')}`;
  const used = Object.entries({ ...VARIABLES, ...declared }).filter(([name]) => body.includes(`$${name}`));
  const header = used.length > 0 ? `(${used.map(([name, text]) => `$${name}: ${text}`).join(', ')})` : '';
  return { query: `${kind} Random${header} ${body}`, variables: { yes: true, no: false } };
}
