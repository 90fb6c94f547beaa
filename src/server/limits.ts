const KIB = 1024;

/** Each stands well above what real clients need. docs/limits.md lists them. */
export const LIMITS = {
  /** Of a request's body, and of a WebSocket frame: a query, a detailed polygon and thousands of addresses. */
  requestBytes: 256 * KIB,
  /** GraphiQL's introspection has under 2,000. */
  queryCharacters: 32 * KIB,
  /** Introspection nests `ofType` to a depth of 13. */
  depth: 20,
  /** A hundred aircraft by address, with a few aliases below each. */
  aliases: 500,
  /** With every fragment spread out. */
  selections: 3000,
  /** Of one name in one place. Validation compares them pairwise, so its time grows with the square of this. */
  repeats: 100,
  /** An estimate that takes every page as full. 5,000 aircraft, each with an hour's track, come to under half. */
  cost: 50_000_000,
  /** Really written for one answer. 25,000 aircraft with every field take a sixth of it. */
  answerCharacters: 64 * KIB * KIB,
  /** Really read from the store for one answer. */
  rows: 1_000_000,
  /** The default of --requests-per-second. */
  requestsPerSecond: 100,
  /** Of the main thread, for one caller's live operations. It grows with --requests-per-second. */
  workMsPerSecond: 250,
  /** The default of --query-timeout. */
  queryTimeoutSeconds: 30,
  /** The default of --query-workers. They mostly wait for the store, so there are more than cores. */
  queryWorkers: 8,
  /** The default of --query-memory. A result of the most rows takes about half of it. */
  queryMemoryMb: 1024,
  /** A caller may save up this many seconds' requests, and spend them at once. */
  burstSeconds: 20,
  /** A caller's subscriptions may send this many updates for each request that it may make. */
  updatesPerRequest: 20,
  /** A dashboard with a track for each of 100 aircraft. */
  subscriptionsPerSocket: 200,
  /** Each `messages` subscription reads the whole log by itself. */
  messageStreams: 100,
  /** A tenth of `messageStreams`. */
  messageStreamsPerCaller: 10,
  /** An office or a mobile carrier puts many people behind one address. */
  socketsPerCaller: 500,
} as const;
