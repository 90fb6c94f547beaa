/** Changes whenever the same records can give other messages. test/transform/version.test.js holds that. */
export const TRANSFORM_VERSION = '2';

/** Differs only in its line syntax (see `SbsLine`). It can still be run, so that `verify` checks its rows exactly. */
export const STRICT_SYNTAX_VERSION = '1';
