import type { GraphQLLeafType } from 'graphql';

/** All but printable ASCII, and the quote and backslash. */
const MAY_NEED_ESCAPING = /[^ !#-[\]-~]/;
/** With six decimals, a smaller number has at most 15 digits, and so no shorter spelling. */
const MAX_WHOLE = 1e9;
const THOUSANDTHS = Array.from({ length: 1000 }, (_, number) => String(number).padStart(3, '0'));
const LAST_THOUSANDTHS = THOUSANDTHS.map((digits) => digits.replace(/0+$/, ''));

/** What `JSON.stringify` gives for the serialised value. A call of that costs more than all else that a field takes. */
export function leafText(type: GraphQLLeafType, value: unknown): string {
  const serialized = type.serialize(value);
  if (typeof serialized === 'number') return numberText(serialized);
  if (typeof serialized === 'boolean') return serialized ? 'true' : 'false';
  if (typeof serialized === 'string' && !MAY_NEED_ESCAPING.test(serialized)) return `"${serialized}"`;
  return JSON.stringify(serialized);
}

/** Decoders give coordinates five or six decimals, which need no search for the shortest digits. */
function numberText(value: number): string {
  const size = Math.abs(value);
  const whole = Math.floor(size);
  const millionths = Math.round(size * 1e6);
  if (size === whole || size >= MAX_WHOLE || millionths / 1e6 !== size) return `${value}`;
  const fraction = millionths - whole * 1e6;
  const [high, low] = [Math.floor(fraction / 1000), fraction % 1000];
  const decimals = low === 0 ? LAST_THOUSANDTHS[high] : THOUSANDTHS[high] + LAST_THOUSANDTHS[low];
  return value < 0 ? `-${whole}.${decimals}` : `${whole}.${decimals}`;
}
