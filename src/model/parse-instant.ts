/** ISO 8601 alone would also let through a time with no offset, which means another instant on every machine. */
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$/i;
/** RFC 3339 allows any number of them, and Temporal nine. */
const DIGITS_PAST_MS = /(?<=\.\d{3})\d+/;

/** Milliseconds since 1970, or null if the text is not an RFC 3339 instant that exists. */
export function parseInstant(text: string): number | null {
  if (!RFC_3339.test(text)) return null;
  try {
    return Temporal.Instant.from(text.replace(DIGITS_PAST_MS, '')).epochMilliseconds;
  } catch {
    return null;
  }
}
