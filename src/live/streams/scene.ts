import { isLocated, matchesFilter } from '../../model/aircraft-filter.js';
import type { Airspace, AirspaceView } from '../../model/airspace.js';
import type { AircraftState } from '../../model/report.js';
import type { Sky } from '../sky.js';

export type RemovalReason = 'LEFT_FILTER' | 'TIMED_OUT' | 'OVER_LIMIT';

export interface Removal {
  address: string;
  reason: RemovalReason;
}

export interface AirspaceUpdate {
  timeMs: number;
  reset: boolean;
  updated: readonly AircraftState[];
  removed: readonly Removal[];
  totalCount: number;
  /** Whether other subscribers may get this very object. */
  isShared: boolean;
}

/** What a client has. It holds no states, which would keep their messages alive for as long as a reader is slow. */
export interface Picture {
  addresses: readonly string[];
  revision: number;
  totalCount: number;
}

/** A view at one moment: its picture, and the way there from any other. */
export class Scene {
  readonly picture: Picture;
  readonly #airspace: Airspace;

  /** `before` lends its addresses if they still hold, as they mostly do. */
  constructor(
    private readonly sky: Sky,
    private readonly view: AirspaceView,
    before: Picture | null,
  ) {
    const { states, totalCount } = (this.#airspace = sky.airspace(view));
    const holds =
      before?.addresses.length === states.length && states.every(({ address }, at) => address === before.addresses[at]);
    const addresses = holds ? before.addresses : states.map((state) => state.address);
    this.picture = { addresses, revision: sky.revision, totalCount };
  }

  snapshot(): AirspaceUpdate {
    const { timeMs, states, totalCount } = this.#airspace;
    return { timeMs, reset: true, updated: states, removed: [], totalCount, isShared: false };
  }

  /** Null if there are none. */
  changesSince({ addresses, revision, totalCount: countBefore }: Picture, isShared: boolean): AirspaceUpdate | null {
    const { timeMs, states, totalCount } = this.#airspace;
    const gone = addresses === this.picture.addresses ? null : new Set(addresses);
    const updated = states.filter((state) => (gone && !gone.delete(state.address)) || state.revision > revision);
    const removed = [...(gone ?? [])].map((address) => ({ address, reason: this.#reasonFor(address) }));
    if (updated.length === 0 && removed.length === 0 && totalCount === countBefore) return null;
    return { timeMs, reset: false, updated, removed, totalCount, isShared };
  }

  #reasonFor(address: string): RemovalReason {
    const state = this.sky.state(address);
    if (!state) return 'TIMED_OUT';
    return matchesFilter(state, this.view.filter) && (!this.view.nearestTo || isLocated(state))
      ? 'OVER_LIMIT'
      : 'LEFT_FILTER';
  }
}
