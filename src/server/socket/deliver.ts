import { setTimeout as sleep } from 'node:timers/promises';
import { OperationTypeNode } from 'graphql';
import { FellBehind } from '../../live/fell-behind.js';
import type { Subscription } from '../execution/subscribe-operation.js';
import { type Delivery, NextFrames } from './next-frames.js';
import type { Wire } from './wire.js';

/** Time for a phone to take a large answer, or to change cells. */
const STALL_LIMIT_MS = 10_000;

/** Runs an operation to its end and writes its `next` frames. It takes each step only when the socket has room. */
export async function deliver(delivery: Delivery): Promise<void> {
  const { admitted, wire, signal } = delivery;
  const frames = new NextFrames(delivery);
  while (wire.isCongested && !signal.aborted) await wire.drained(signal);
  if (signal.aborted) return;
  if (admitted.operation.operation !== OperationTypeNode.SUBSCRIPTION) {
    return frames.sendResponse(await admitted.execute());
  }

  const subscription = await admitted.subscribe();
  const end = (): void => void subscription.events.return?.();
  signal.addEventListener('abort', end);
  await sendEvents(subscription, frames, delivery).finally(end);
}

function sendEvents(
  subscription: Subscription,
  frames: NextFrames,
  { admitted, wire, signal }: Delivery,
): Promise<void> {
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const room = (): Promise<void> => (subscription.skipsAhead ? wire.drained(signal) : drainedInTime(wire, signal));

  function pull(): void {
    if (signal.aborted) resolve();
    else if (wire.isCongested) room().then(pull, reject);
    else if (admitted.account.getThrottleMs() > 0)
      sleep(admitted.account.getThrottleMs(), null, { signal }).then(pull, pull);
    else subscription.events.pull(respond, reject);
  }

  function respond(result: IteratorResult<object>): void {
    if (result.done || signal.aborted) return resolve();
    // The socket's other operations may have filled it while this one waited for its event.
    if (wire.isCongested) return void room().then(() => respond(result), reject);
    if (wire.pendingEvent) return void wire.pendingEvent.then(() => respond(result));
    try {
      const sending = frames.sendEvent(subscription, result.value);
      if (!sending) return pull();
      if (!admitted.needsWorker)
        wire.pendingEvent = sending.catch(() => {}).then(() => void (wire.pendingEvent = null));
      sending.then(pull, reject);
    } catch (error) {
      reject(error);
    }
  }

  pull();
  return promise;
}

function drainedInTime(wire: Wire, signal: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout;
  return new Promise<void>((resolve, reject) => {
    timer = setTimeout(() => reject(new FellBehind()), STALL_LIMIT_MS);
    void wire.drained(signal).then(resolve);
  }).finally(() => clearTimeout(timer));
}
