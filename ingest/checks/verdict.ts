export const PASSED = true;
export const NOT_APPLICABLE = null;

/** What a check gives. A failure is its reason. Each check also writes the values that passed into the message. */
export type Verdict = typeof PASSED | typeof NOT_APPLICABLE | string;
