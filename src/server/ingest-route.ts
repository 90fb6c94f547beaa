import type { FastifyInstance, FastifyRequest } from 'fastify';
import { NDJSON_TYPE } from '../../ingest/delivery/ndjson.js';
import type { Receipt } from '../../ingest/delivery/server-destination.js';
import { createImportDestination } from '../../ingest/import/import-destination.js';
import type { Log } from '../log/log.js';
import { ContrailError } from '../model/contrail-error.js';
import type { Caller } from '../model/role.js';
import type { Store } from '../store/store.js';
import { SharedPool } from './admission/shared-pool.js';
import { countLines, inflate, INGEST_LIMITS, readBatches } from './ingest/read-batches.js';
import { senderHeaders } from './ingest/sender-headers.js';
import { type ReceiverDestination, registerRecordingRoutes } from './recording-routes.js';

export interface IngestOptions {
  log: Log;
  store: Store;
  /** Rejects unless the caller is a feeder or an operator. */
  identify: (request: FastifyRequest) => Promise<Caller>;
}

/** Across all requests. A line takes about 2 KB of memory on its way into the store. */
const MAX_WAITING_LINES = 2 * INGEST_LIMITS.lines;
const MAX_WAITING_BYTES = 4 * INGEST_LIMITS.bodyBytes;

/** POST /ingest, and under /ingest/recordings what `contrail import` keeps of each recording. */
export async function ingestRoute(app: FastifyInstance, options: IngestOptions): Promise<void> {
  const { identify } = options;
  const waitingLines = new SharedPool(MAX_WAITING_LINES);
  const waitingBytes = new SharedPool(MAX_WAITING_BYTES);

  // Before the body is read, so that a stranger costs no memory.
  app.decorateRequest('destination', null);
  app.decorateRequest('caller', null);
  app.addHook('onRequest', async (request) => {
    const caller = await identify(request);
    request.setDecorator('caller', caller);
    request.setDecorator(
      'destination',
      createImportDestination(options, senderHeaders(request.raw, caller), caller.name),
    );
  });

  registerRecordingRoutes(app, destinationOf);

  await app.register(async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser(['text/plain', NDJSON_TYPE], { parseAs: 'buffer' }, (_, body, done) => done(null, body));
    scope.addContentTypeParser('*', (_request, _body, done) => {
      const refusal = new ContrailError('BAD_USER_INPUT', `Set Content-Type to text/plain or ${NDJSON_TYPE}.`);
      done(Object.assign(refusal, { statusCode: 415 }));
    });
    scope.post<{ Body?: Buffer }>('/ingest', { bodyLimit: INGEST_LIMITS.bodyBytes }, store);
  });

  async function store(request: FastifyRequest<{ Body?: Buffer }>): Promise<Receipt> {
    const caller = request.getDecorator<Caller>('caller');
    if (!waitingLines.hasCapacityFor(caller) || !waitingBytes.hasCapacityFor(caller)) {
      throw new ContrailError('UNAVAILABLE', 'Too many lines are waiting to be stored. Send these again shortly.');
    }
    const text = inflate(request.headers, request.body ?? Buffer.alloc(0));
    // Lines share the memory of their body, so even one of them keeps all of it.
    const releaseBytes = waitingBytes.acquire(caller, text.length);
    // Parsing yields to other requests, so the lines are reserved before they can be counted exactly.
    const releaseLines = waitingLines.acquire(caller, countLines(text));
    try {
      const batches = await readBatches(request.headers, text, Date.now());
      const receipt = { stored: 0, skipped: 0, queryable: true };
      for (const batch of batches) {
        const { storedCount, queryable } = await destinationOf(request).send(batch);
        receipt.stored += storedCount;
        receipt.skipped += batch.lines.length - storedCount;
        receipt.queryable &&= queryable;
      }
      return receipt;
    } finally {
      releaseLines();
      releaseBytes();
    }
  }
}

function destinationOf(request: FastifyRequest): ReceiverDestination {
  return request.getDecorator('destination');
}
