/**
 * Work that can be split yields once a turn of the event loop has run this long. An iteration has two such turns, in
 * its poll and check phases, and with garbage collection they must stay well under the 100 ms that users notice.
 */
const TURN_BUDGET_MS = 8;

/** Null until the first call in this turn. */
let turn: { startedMs: number; checkpointMs: number; firstResumeMs?: number; ended: Promise<void> } | null = null;

function getTurn(): NonNullable<typeof turn> {
  if (turn) return turn;
  const { promise: ended, resolve } = Promise.withResolvers<void>();
  const startedMs = performance.now();
  setImmediate(() => {
    turn = null;
    resolve();
  });
  return (turn = { startedMs, checkpointMs: startedMs, ended });
}

/** Returns the milliseconds since the previous checkpoint of this turn, so time spent waiting for I/O never counts. */
export function takeCheckpoint(): number {
  const current = getTurn();
  const previousMs = current.checkpointMs;
  current.checkpointMs = performance.now();
  return current.checkpointMs - previousMs;
}

/** As of the last checkpoint. */
export function isTurnOverBudget(): boolean {
  return turn !== null && turn.checkpointMs - turn.startedMs > TURN_BUDGET_MS;
}

/** Resolves once the I/O that is ready has been handled. All who wait for one turn share a promise. */
export function waitForNextTurn(): Promise<void> {
  return getTurn().ended;
}

/**
 * Resolves in a later turn, for work that has yielded. Waiters resume in order, each in a macrotask of its own, until
 * they have used one budget among them. So they always advance, and any number of them delays a turn by a bounded time.
 */
export function waitForTimeSlice(): Promise<void> {
  return new Promise((resolve) => setImmediate(resumeWithinBudget, resolve));
}

function resumeWithinBudget(resume: () => void): void {
  takeCheckpoint();
  const current = getTurn();
  current.firstResumeMs ??= current.checkpointMs;
  if (current.checkpointMs - current.firstResumeMs > TURN_BUDGET_MS) setImmediate(resumeWithinBudget, resume);
  else resume();
}

/** For the steps of a long computation: resolves at once while this turn is within its budget. */
export async function yieldIfOverBudget(): Promise<void> {
  takeCheckpoint();
  if (isTurnOverBudget()) await waitForTimeSlice();
}

/** Calls `visit` on consecutive slices of `items`, and yields to the event loop between them as needed. */
export async function forEachSlice<Item>(
  items: readonly Item[],
  sliceLength: number,
  visit: (slice: Item[]) => void,
): Promise<void> {
  for (let start = 0; start < items.length; start += sliceLength) {
    await yieldIfOverBudget();
    visit(items.slice(start, start + sliceLength));
  }
}
