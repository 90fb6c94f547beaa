import type { AdmittedOperation, SerializedResponse } from '../admission/admitted-operation.js';
import { LARGE_RESPONSE_BYTES, type SendBudget } from '../admission/send-budget.js';
import type { Subscription } from '../execution/subscribe-operation.js';
import type { Wire } from './wire.js';

export interface Delivery {
  id: string;
  admitted: AdmittedOperation;
  wire: Wire;
  sendBudget: SendBudget;
  /** Aborts when the client completes the operation or leaves. */
  signal: AbortSignal;
}

/** A view's subscribers mostly come from one page. With a selection each, what is kept for them must still be bounded. */
const ENDINGS_PER_EVENT = 8;

/** For an event that goes to many subscribers: all of its frame that follows the id, by sharing key. */
const endings = new WeakMap<object, Map<string, Buffer>>();

/** Writes one operation's `next` frames, as graphql-ws would. */
export class NextFrames {
  readonly #opening: string;

  constructor(private readonly delivery: Delivery) {
    this.#opening = `{"id":${JSON.stringify(delivery.id)},"type":"next","payload":`;
  }

  sendResponse({ body }: SerializedResponse): void {
    const { admitted, wire, sendBudget, signal } = this.delivery;
    if (signal.aborted) return;
    // Operations that were already running when the socket filled up can add any number of smaller responses to it.
    if (body.length >= LARGE_RESPONSE_BYTES || wire.isCongested) {
      const bytes = typeof body === 'string' ? Buffer.from(body) : body;
      wire.sendInParts([this.#opening, bytes, '}'], sendBudget.reserve(admitted.account.caller, bytes.length));
    } else if (typeof body === 'string') wire.send(`${this.#opening}${body}}`);
    else wire.sendInParts([this.#opening, body, '}']);
  }

  /** Gives a promise only if the execution has to wait. */
  sendEvent({ fields, sharingKey }: Subscription, event: { isShared?: boolean }): Promise<void> | undefined {
    const { admitted, wire, signal } = this.delivery;
    if (signal.aborted) return;
    const key = event.isShared && !admitted.account.traces ? sharingKey : null;
    const found = key && endings.get(event)?.get(key);
    if (found) return void wire.sendInParts([this.#opening, found]);

    const send = (response: SerializedResponse): void => {
      const { body, hasErrors } = response;
      // A large frame is not shared, since each client can hold a different one unread.
      if (!key || hasErrors || signal.aborted || body.length >= LARGE_RESPONSE_BYTES)
        return this.sendResponse(response);
      const ending = Buffer.from(`${body}}`);
      const kept = endings.get(event) ?? new Map<string, Buffer>();
      if (kept.size < ENDINGS_PER_EVENT) endings.set(event, kept.set(key, ending));
      wire.sendInParts([this.#opening, ending]);
    };
    const response = admitted.execute({ fields, event });
    return 'then' in response ? response.then(send) : void send(response);
  }
}
