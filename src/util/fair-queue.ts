/** Whom a job is for, from the widest group to the narrowest, such as a caller and then one of its operations. */
export type Owner = readonly string[];

interface OwnerNode {
  readonly maxRunning: number;
  runningCount: number;
  /** Of this node and all below it. */
  waitingCount: number;
  readonly waiting: Set<() => void>;
  /** Least recently served first. */
  readonly children: Map<string, OwnerNode>;
}

/** The slots that one caller, and one of its operations, may hold. Each leaves some for the others. */
export function computeOwnerLimits(capacity: number): number[] {
  return [Math.max(1, Math.floor(capacity * 0.75)), Math.ceil(capacity / 2)];
}

/** A semaphore that gives each free slot to the waiting owner that holds the fewest. */
export class FairQueue {
  readonly #root: OwnerNode;

  /** `ownerLimits[i]` is the most slots for the owners that share their first `i + 1` elements. */
  constructor(
    capacity: number,
    private readonly ownerLimits: readonly number[] = computeOwnerLimits(capacity),
  ) {
    this.#root = createNode(capacity);
  }

  get runningCount(): number {
    return this.#root.runningCount;
  }

  get waitingCount(): number {
    return this.#root.waitingCount;
  }

  /**
   * Resolves to the function that frees the slot, or rejects with `signal.reason` while waiting. An empty `owner` is
   * the process itself, which goes before all others.
   */
  async acquire(owner: Owner, signal?: AbortSignal): Promise<() => void> {
    signal?.throwIfAborted();
    const nodes = [this.#root];
    for (const [level, key] of owner.entries()) {
      nodes.push(nodes[level].children.getOrInsertComputed(key, () => createNode(this.ownerLimits[level] ?? Infinity)));
    }
    const { waiting } = nodes[owner.length];
    const addCounts = (runningCount: number, waitingCount: number): void => {
      for (const [level, node] of nodes.entries()) {
        node.runningCount += runningCount;
        node.waitingCount += waitingCount;
        if (level > 0 && node.runningCount + node.waitingCount === 0)
          nodes[level - 1].children.delete(owner[level - 1]);
      }
    };
    const release = (): void => {
      addCounts(-1, 0);
      this.#startWaiting();
    };

    return new Promise((resolve, reject) => {
      const start = (): void => {
        signal?.removeEventListener('abort', cancel);
        waiting.delete(start);
        addCounts(1, -1);
        resolve(release);
      };
      const cancel = (): void => {
        waiting.delete(start);
        addCounts(0, -1);
        reject(signal!.reason);
      };
      signal?.addEventListener('abort', cancel);
      waiting.add(start);
      addCounts(0, 1);
      this.#startWaiting();
    });
  }

  async run<Result>(owner: Owner, signal: AbortSignal | undefined, job: () => Promise<Result>): Promise<Result> {
    const release = await this.acquire(owner, signal);
    try {
      return await job();
    } finally {
      release();
    }
  }

  #startWaiting(): void {
    while (startNext(this.#root));
  }
}

function createNode(maxRunning: number): OwnerNode {
  return { maxRunning, runningCount: 0, waitingCount: 0, waiting: new Set(), children: new Map() };
}

/** Returns false if no job below `node` may start. */
function startNext(node: OwnerNode): boolean {
  if (node.waitingCount === 0 || node.runningCount >= node.maxRunning) return false;
  const [start] = node.waiting;
  if (start) {
    start();
    return true;
  }
  for (const [key, child] of [...node.children].sort(([, a], [, b]) => a.runningCount - b.runningCount)) {
    if (!startNext(child)) continue;
    node.children.delete(key);
    node.children.set(key, child);
    return true;
  }
  return false;
}
