const SECRET_KEY = /password|secret|jaas|token|credential|\.key$/i;
const MAX_VALUE_LENGTH = 120;

/**
 * How what Druid has differs from what is wanted, a line each. Druid fills in defaults, so keys that are not in
 * `wanted` do not count. Lists of named things are compared by name, and there an extra one does count.
 */
export function differences(wanted: unknown, actual: unknown, path: string): string[] {
  if (wanted == null && actual == null) return [];
  if (wanted == null) return [`- ${path}`];
  if (actual == null) return [`+ ${path}${isObject(wanted) ? '' : `: ${shown(wanted)}`}`];
  if (Array.isArray(wanted) && Array.isArray(actual)) {
    const [wantedItems, actualItems] = [wanted, actual].map(byName);
    return [...new Set([...wantedItems.keys(), ...actualItems.keys()])].flatMap((name) =>
      differences(wantedItems.get(name), actualItems.get(name), `${path}[${name}]`),
    );
  }
  if (isObject(wanted) && isObject(actual)) {
    return Object.entries(wanted).flatMap(([key, value]) => differences(value, actual[key], `${path}.${key}`));
  }
  if (wanted === actual) return [];
  return [`~ ${path}: ${SECRET_KEY.test(path) ? '(hidden)' : shown(actual)} -> ${shown(wanted)}`];
}

function byName(items: unknown[]): Map<unknown, unknown> {
  return new Map(items.map((item, index) => [(isObject(item) && item.name) || index, item]));
}

/** An object is not spelled out: it could hold a secret at any depth. */
function shown(value: unknown): string {
  const text = isObject(value) ? '{...}' : JSON.stringify(value);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}...` : text;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
