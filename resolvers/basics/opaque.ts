import { badArgument } from './bad-argument.js';

interface PartTypes {
  string: string;
  integer: number;
}
type Parts<Shape extends readonly (keyof PartTypes)[]> = { -readonly [Index in keyof Shape]: PartTypes[Shape[Index]] };

export interface Opaque<Values> {
  encode(...parts: Values & unknown[]): string;
  /** Throws BAD_USER_INPUT, naming the argument, for anything that `encode` did not make. */
  decode(text: string, name: string): Values;
}

/** A kind of id or cursor: a few typed parts as URL-safe text. It hides nothing, so it must hold no secret. */
export function opaque<const Shape extends readonly (keyof PartTypes)[]>(
  kind: string,
  shape: Shape,
): Opaque<Parts<Shape>> {
  const isOfShape = (parts: unknown[]): boolean =>
    parts.length === shape.length &&
    shape.every((type, at) => (type === 'string' ? typeof parts[at] === 'string' : Number.isSafeInteger(parts[at])));

  return {
    encode: (...parts) => Buffer.from(JSON.stringify([kind, ...parts])).toString('base64url'),
    decode(text, name) {
      const [found, ...parts] = parseList(Buffer.from(text, 'base64url').toString());
      if (found !== kind || !isOfShape(parts)) throw badArgument(name, `is not a ${kind} that this API gave out`);
      return parts as Parts<Shape>;
    },
  };
}

function parseList(json: string): unknown[] {
  try {
    return [...JSON.parse(json)];
  } catch {
    return [];
  }
}
