import type { Appended } from '../../log/log.js';
import type { Append } from './number-entries.js';

/** Enough to spread a commit's fixed cost thin. */
export const GROUP_ENTRIES = 10_000;
/** Beside live feeds, an import or a backlog commits this many entries at a time, so that they wait only briefly. */
const SHARED_GROUP_ENTRIES = 1000;
/** A larger append is taken for part of an import or a backlog, which send 10,000 entries at a time. */
const MAX_LIVE_ENTRIES = 4000;
/** A live feed appends several times within this. */
const SHARING_WINDOW_MS = 5000;

interface Waiting extends Append {
  /** Of the entries before `entries`, which earlier groups have committed. */
  committed: Appended[];
  resolve: (appended: Appended) => void;
  reject: (error: unknown) => void;
}

/** Forms the groups of appends that share a commit. The entries of one source stay in order. */
export class AppendQueue {
  #waiting: Waiting[] = [];
  #lastSmallAppend = { timeMs: -Infinity, source: undefined as string | undefined };

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  add({ entries, origin }: Append): Promise<Appended> {
    if (entries.length < MAX_LIVE_ENTRIES) {
      this.#lastSmallAppend = { timeMs: performance.now(), source: origin?.source };
    }
    return new Promise((resolve, reject) => this.#waiting.push({ entries, origin, committed: [], resolve, reject }));
  }

  /** Call it once at a time. It settles the appends that the group completes, or that fail with it. */
  async commitNextGroup(commit: (group: readonly Append[]) => Promise<Appended[]>): Promise<void> {
    const group = this.#selectGroup();
    if (group.size === 0) return;
    try {
      const results = await commit(
        [...group].map(([{ entries, origin }, count]) => ({ entries: entries.slice(0, count), origin })),
      );
      for (const [waiting, count] of group) {
        waiting.committed.push(results.shift()!);
        if (count === waiting.entries.length) waiting.resolve(mergeAppended(waiting.committed));
        else {
          waiting.entries = waiting.entries.slice(count);
          waiting.origin = { ...waiting.origin!, firstSequence: waiting.origin!.firstSequence + count };
          group.delete(waiting);
        }
      }
    } catch (error) {
      for (const { reject } of group.keys()) reject(error);
    }
    this.#waiting = this.#waiting.filter((waiting) => !group.has(waiting));
  }

  /** How many entries of each append go into the next commit. */
  #selectGroup(): Map<Waiting, number> {
    const group = new Map<Waiting, number>();
    const splitSources = new Set<string | undefined>();
    let entryCount = 0;
    for (const waiting of this.#waiting) {
      if (entryCount >= GROUP_ENTRIES) break;
      if (splitSources.has(waiting.origin?.source)) continue;
      const count = this.#canSplit(waiting) ? SHARED_GROUP_ENTRIES : waiting.entries.length;
      if (count < waiting.entries.length) splitSources.add(waiting.origin!.source);
      group.set(waiting, count);
      entryCount += count;
    }
    return group;
  }

  /** Only numbered entries can be stored in parts, because a retry skips the parts that were committed. */
  #canSplit({ entries, origin, committed }: Waiting): boolean {
    if (!origin || origin.single || entries.length <= SHARED_GROUP_ENTRIES) return false;
    if (committed.length === 0 && entries.length < MAX_LIVE_ENTRIES) return false;
    const { timeMs, source } = this.#lastSmallAppend;
    return source !== origin.source && performance.now() - timeMs < SHARING_WINDOW_MS;
  }
}

function mergeAppended(parts: readonly Appended[]): Appended {
  return parts.reduce((merged, { storedCount, messages }) => ({
    storedCount: merged.storedCount + storedCount,
    messages: merged.messages && messages && [...merged.messages, ...messages],
  }));
}
