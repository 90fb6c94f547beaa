import { type AircraftState, NO_TEXT } from '../model/report.js';

export type EventKind = 'APPEARED' | 'LOST' | 'TAKEOFF' | 'LANDING' | 'EMERGENCY' | 'ENTERED_AREA' | 'LEFT_AREA';

export interface SkyEvent {
  kind: EventKind;
  timeMs: number;
  /** As it was then. It holds its instant, so that a client's cache does not take it for the live state. */
  state: AircraftState;
}

export function skyEvent(kind: EventKind, state: AircraftState): SkyEvent {
  return { kind, timeMs: state.lastSeenMs, state: { ...state, atMs: state.lastSeenMs, ...NO_TEXT } };
}
