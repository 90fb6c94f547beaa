/**
 * Waits for a stream's next value, and calls one of the two. After its signal has aborted, what it gives is ignored.
 * It is no promise, since one that waits for a second reaches the old generation and drags its value there after it.
 */
export type Pull<Value> = (give: (value: Value) => void, fail: (error: unknown) => void) => void;

export interface PulledStream<Value> extends AsyncIterableIterator<Value> {
  /** `next`, without the promise. One pull at a time. */
  pull: Pull<IteratorResult<Value>>;
}

const OVER = { done: true, value: undefined } as const;

export function pullOf<Value>(next: () => Promise<Value>): Pull<Value> {
  return (give, fail) => void next().then(give, fail);
}

/**
 * An endless stream that is opened on the first pull. Its signal aborts on `return` and on an error. A generator
 * would not do: while it waits on a quiet stream it does not see `return`, and so never cleans up.
 */
export function pulledStream<Value>(open: (signal: AbortSignal) => Promise<Pull<Value>>): PulledStream<Value> {
  const controller = new AbortController();
  let isOver = false;
  let pull: Pull<Value> | undefined;
  let onResult: (result: IteratorResult<Value>) => void;
  let onError: (error: unknown) => void;

  const end = (): void => {
    isOver = true;
    controller.abort();
  };
  const give = (value: Value): void => onResult(isOver ? OVER : { done: false, value });
  const fail = (error: unknown): void => {
    if (isOver) return onResult(OVER);
    // In this order, since the abort makes a pull fail again.
    onError(error);
    end();
  };
  const stream: PulledStream<Value> = {
    pull(nextOnResult, nextOnError) {
      onResult = nextOnResult;
      onError = nextOnError;
      if (isOver) onResult(OVER);
      else if (pull) pull(give, fail);
      else
        Promise.try(open, controller.signal)
          .then((opened) => (pull = opened)(give, fail))
          .catch(fail);
    },
    next: () => new Promise(stream.pull),
    async return() {
      end();
      return OVER;
    },
    [Symbol.asyncIterator]: () => stream,
  };
  return stream;
}
