/** Ends a stream that must not skip anything, once more waits for its reader than may be kept. */
export class FellBehind extends Error {
  override readonly name = 'FellBehind';
}
