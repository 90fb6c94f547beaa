import type { FastifyInstance, FastifyRequest } from 'fastify';
import { MAX_PERIODS } from '../../ingest/import/covered-periods.js';
import type { createImportDestination, ImportProtocol, Imprint } from '../../ingest/import/import-destination.js';
import { MAX_MARKS } from '../../ingest/import/scan-recording.js';
import { ALL_TIME } from '../store/fragments.js';

export type ReceiverDestination = ReturnType<typeof createImportDestination>;

const PATH = '/ingest/recordings/:source';
/** Each span is a condition in one SQL statement, and there is normally one for each partition. */
const MAX_CURSOR_SPANS = 1000;

const COUNT = { type: 'integer', minimum: 0, maximum: Number.MAX_SAFE_INTEGER };
const INSTANT = { type: 'integer', minimum: -ALL_TIME.toMs, maximum: ALL_TIME.toMs };
const TEXT = { type: 'string', maxLength: 1024 };
const PERIOD = createObjectSchema({ fromMs: INSTANT, toMs: INSTANT });
const PERIODS = { type: 'array', minItems: 1, maxItems: MAX_PERIODS, items: PERIOD };
const IMPRINT = createObjectSchema({
  firstTimeMs: INSTANT,
  marks: {
    type: 'array',
    maxItems: MAX_MARKS,
    items: { type: 'array', minItems: 2, maxItems: 2, items: [{ type: 'integer' }, { type: 'string', maxLength: 64 }] },
  },
});
const CURSOR = createObjectSchema({
  epoch: TEXT,
  spans: {
    type: 'array',
    maxItems: MAX_CURSOR_SPANS,
    items: createObjectSchema({ partition: COUNT, firstOffset: COUNT, endOffset: COUNT }),
  },
  periodIndex: COUNT,
  after: {
    ...createObjectSchema({ timeMs: INSTANT, receiverId: TEXT, partition: COUNT, offset: COUNT, epoch: TEXT }),
    nullable: true,
  },
});

const REQUEST_SCHEMAS: Record<keyof ImportProtocol, object> = {
  acquireLease: createObjectSchema({ period: PERIOD, contentHash: TEXT }),
  renewLease: createObjectSchema({ period: PERIOD, acquiredAtMs: INSTANT, contentHash: TEXT }),
  releaseLease: createObjectSchema({ completedLineCount: { ...COUNT, nullable: true }, contentHash: TEXT }),
  readStoredLines: createObjectSchema({ periods: PERIODS, cursor: { ...CURSOR, nullable: true } }),
  startImport: createObjectSchema({
    name: TEXT,
    contentHash: TEXT,
    lineCount: COUNT,
    periods: PERIODS,
    imprint: { ...IMPRINT, nullable: true },
  }),
};

/** The routes that `contrail import` uses besides POST /ingest. Each acts for the sender's receiver only. */
export function registerRecordingRoutes(
  app: FastifyInstance,
  getDestination: (request: FastifyRequest) => ReceiverDestination,
): void {
  type Params = { source: string };
  app.get<{ Params: Params }>(PATH, (request) => getDestination(request).readImprint(request.params.source));
  app.put<{ Params: Params; Body: Imprint }>(PATH, { schema: { body: IMPRINT } }, (request) =>
    getDestination(request)
      .writeImprint(request.params.source, request.body)
      .then(() => request.body),
  );
  for (const name of Object.keys(REQUEST_SCHEMAS) as (keyof ImportProtocol)[]) {
    app.post<{ Params: Params }>(`${PATH}/${name}`, { schema: { body: REQUEST_SCHEMAS[name] } }, (request) =>
      // The schema has validated the body as this call's argument.
      getDestination(request)
        [name](request.params.source, request.body as never)
        .then((result) => result ?? null),
    );
  }
}

function createObjectSchema(properties: Record<string, object>): object {
  return { type: 'object', required: Object.keys(properties), additionalProperties: false, properties };
}
