import type { Topology } from '../ingest/lineage/topology.js';
import type { Supervisors } from '../ingest/supervisors/supervisors.js';
import type { LiveReader, Sky } from '../src/live/sky.js';
import type { WorkMeter } from '../src/live/streams/airspace-updates.js';
import type { Log, LogReader } from '../src/log/log.js';
import type { Clock } from '../src/model/period.js';
import type { Position } from '../src/model/report.js';
import type { Caller } from '../src/model/role.js';
import type { Reader, Store } from '../src/store/store.js';
import type { TrackRequest } from './aircraft/load-track.js';

/** What lives as long as the process, on its main thread. */
export interface Services {
  log: Log;
  store: Store;
  /** Null on the embedded store. */
  supervisors: Supervisors | null;
  sky: Sky;
  topology: Topology;
  clock: Clock;
}

/**
 * What lives as long as one execution, on any thread. Loaders cache by its identity, so each event of a subscription
 * gets a new one.
 */
export interface Context extends Pick<Services, 'topology' | 'clock'> {
  log: LogReader;
  store: Pick<Store, 'tableName' | 'freshnessMs'>;
  supervisors: Pick<Supervisors, 'statuses'> | null;
  sky: LiveReader;
  caller: Caller;
  reader: Reader;
}

/** Mutations run on the main thread. */
export type MainContext = Omit<Context, keyof Services> & Services;

/** For opening a subscription's stream, which is also done on the main thread. */
export interface StreamContext extends MainContext {
  meter: WorkMeter;
  /** Fuses a track in a worker thread, and yields its positions in at least one page. */
  readTrack(request: TrackRequest, pageLength: number): AsyncIterable<readonly Position[]>;
}
