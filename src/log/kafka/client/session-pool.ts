import pLimit from 'p-limit';
import { type Cluster, Session } from './session.js';

const SESSION_COUNT = 8;

/**
 * Sessions that each carry one request at a time. A broker reads a connection's next request only after it has
 * responded to the one before, so a produce request that is queued behind a slow one could be appended long after it was sent.
 */
export class SessionPool {
  private readonly sessions: readonly Session[];
  /** A stack, so that only as many connect as the load needs. */
  private readonly idleSessions: Session[];
  private readonly limit = pLimit(SESSION_COUNT);

  constructor(cluster: Cluster) {
    this.sessions = Array.from({ length: SESSION_COUNT }, () => new Session(cluster));
    this.idleSessions = [...this.sessions];
  }

  withSession<Result>(sendRequest: (session: Session) => Promise<Result>): Promise<Result> {
    return this.limit(async () => {
      const session = this.idleSessions.pop()!;
      try {
        return await sendRequest(session);
      } finally {
        this.idleSessions.push(session);
      }
    });
  }

  close(): void {
    for (const session of this.sessions) session.close();
  }
}
