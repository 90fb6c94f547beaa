import { badArgument } from './bad-argument.js';

const ADDRESS = /^~?[0-9a-f]{6}$/i;

/** The address as it is stored: in upper case. */
export function toAddress(text: string, name = 'address'): string {
  if (!ADDRESS.test(text)) throw badArgument(name, 'must be six hex digits, after "~" for a non-ICAO address');
  return text.toUpperCase();
}
