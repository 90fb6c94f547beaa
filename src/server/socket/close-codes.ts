/** The stock graphql-ws client reconnects after each of these. It gives up after 1008, 4401, 4429 and 4500. */
export const CLOSE_CODES = {
  shuttingDown: 1001,
  tryAgainLater: 1013,
  /** The client asks for its `connectionParams` again, and so can bring a new token. */
  badToken: 4403,
} as const;
