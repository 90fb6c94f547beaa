import type { AirspaceView } from '../../model/airspace.js';
import { takeCheckpoint, yieldIfOverBudget } from '../../util/event-loop.js';
import type { Sky } from '../sky.js';
import { beat } from './beat.js';
import { placeRank } from './place-rank.js';
import { type Pull, pullOf } from './pulled-stream.js';
import { type AirspaceUpdate, type Picture, Scene } from './scene.js';
import { whenFilled } from './when-filled.js';

export interface AirspaceChoice {
  view: AirspaceView;
  intervalMs: number;
  /** Equal for subscribers whose view and interval are. */
  key: string;
  meter?: WorkMeter;
}

/** Charges a subscriber's caller for time on the main thread. */
export interface WorkMeter {
  chargeWork(durationMs: number): void;
  /** How long the subscription must wait before its caller may do more work. */
  getThrottleMs(): number;
}

/** The subscribers of one view, such as all who open a site's front page. Each beat's work is done once for them. */
interface Audience {
  size: number;
  latest: { dueMs: number; scene: Scene; updates: Map<Picture, AirspaceUpdate | null> } | null;
}

const audiencesBySky = new WeakMap<Sky, Map<string, Audience>>();

/**
 * A snapshot, then what has changed. Each update is worked out when it is asked for, against what was last given, so
 * a slow reader skips to the newest state and nothing queues up for it.
 */
export async function airspaceUpdates(
  sky: Sky,
  { view, intervalMs, key, meter }: AirspaceChoice,
  signal: AbortSignal,
): Promise<Pull<AirspaceUpdate>> {
  await whenFilled(sky, signal);
  const audience = join(sky, key, signal);
  let picture: Picture | null = null;

  function createScene(before: Picture | null): Scene {
    takeCheckpoint();
    const scene = new Scene(sky, view, before);
    const durationMs = takeCheckpoint();
    meter?.chargeWork(durationMs);
    return scene;
  }

  function changesAt(dueMs: number, before: Picture): AirspaceUpdate | null {
    if (before.revision === sky.revision || meter?.getThrottleMs()) return null;
    const latest = audience.latest?.dueMs === dueMs ? audience.latest : null;
    const scene = latest?.scene ?? createScene(before);
    picture = scene.picture;
    if (audience.size === 1) {
      audience.latest = null;
      return scene.changesSince(before, false);
    }
    const { updates } = (audience.latest = latest ?? { dueMs, scene, updates: new Map() });
    if (!updates.has(before)) updates.set(before, scene.changesSince(before, true));
    return updates.get(before)!;
  }

  const snapshot = pullOf(async () => {
    await yieldIfOverBudget();
    const scene = createScene(null);
    picture = scene.picture;
    return scene.snapshot();
  });

  const nextChanges = beat(intervalMs, placeRank(view), signal, (dueMs) => changesAt(dueMs, picture!));
  return (give, fail) => (picture ? nextChanges : snapshot)(give, fail);
}

function join(sky: Sky, key: string, signal: AbortSignal): Audience {
  signal.throwIfAborted();
  const audiences = audiencesBySky.get(sky) ?? new Map<string, Audience>();
  const audience = audiences.get(key) ?? { size: 0, latest: null };
  audiencesBySky.set(sky, audiences.set(key, audience));
  audience.size++;
  signal.addEventListener('abort', () => --audience.size === 0 && audiences.delete(key));
  return audience;
}
