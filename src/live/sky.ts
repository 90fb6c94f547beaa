import type { Airspace, AirspaceView } from '../model/airspace.js';
import type { Area } from '../model/area.js';
import type { MessageStatus } from '../model/message.js';
import type { AircraftState, Position } from '../model/report.js';
import type { LiveReceiver } from './online-receivers.js';
import type { SkyEvent } from './sky-event.js';

/** What queries read of the live state. In a worker thread, the results are promises of copies. */
export interface LiveReader extends Pick<Sky, 'isFilled'> {
  airspace(view: AirspaceView): Airspace | Promise<Airspace>;
  state(address: string): AircraftState | null | Promise<AircraftState | null>;
  receivers(): ReadonlyMap<string, LiveReceiver> | Promise<ReadonlyMap<string, LiveReceiver>>;
}

/** What this process knows of the present, from the enriched log alone: it needs no store. */
export interface Sky {
  /** Whether the last minutes have been read. Until then, questions about aircraft throw UNAVAILABLE. */
  readonly isFilled: boolean;
  /** Grows with every change of any aircraft. */
  readonly revision: number;

  airspace(view: AirspaceView): Airspace;
  /** The same object for as long as nothing about the aircraft changes. */
  state(address: string): AircraftState | null;
  /** Exactly those that are online, by id. */
  receivers(): ReadonlyMap<string, LiveReceiver>;

  /** Each of these calls `listener` until `signal` aborts. */
  onPosition(address: string, listener: (position: Position) => void, signal: AbortSignal): void;
  /**
   * Each message that changes the position, or another value that a filter tests, of an aircraft whose last position is
   * in the area or was just before. It may be called twice for one change, and for aircraft near the area.
   */
  onChangeNear(area: Area, listener: (state: AircraftState) => void, signal: AbortSignal): void;
  onEvent(listener: (event: SkyEvent) => void, signal: AbortSignal): void;

  counts(): SkyCounts;
}

export interface RunningSky extends Sky {
  /** Why this process is not ready, a sentence each. */
  problems(): string[];
  close(): Promise<void>;
}

export interface SkyCounts {
  aircraft: number;
  receivers: number;
  /** Read since the sky was filled, live or not. */
  messages: Readonly<Record<MessageStatus, number>>;
  /** Listeners of every kind. */
  watchers: number;
  /** How long the newest message had been in the log when it was read. */
  lagMs: number;
}
