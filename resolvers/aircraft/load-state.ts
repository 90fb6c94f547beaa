import type { AircraftState } from '../../src/model/report.js';
import { type Detail, mergeDetails } from '../../src/store/positions/detail.js';
import { readStates } from '../../src/store/positions/read-states.js';
import { defineLoader } from '../define-loader.js';

interface StateRequest {
  address: string;
  atMs: number;
  detail: Detail;
}

/** A past state. All aircraft at one instant share their queries, and an instant that is refused fails no other. */
export const loadState = defineLoader<StateRequest, AircraftState | null>(async ({ reader }, requests) => {
  const skies = new Map<number, Map<string, AircraftState> | Error>();
  for (const [atMs, batch] of Map.groupBy(requests, (request) => request.atMs)) {
    const addresses = new Set(batch.map((request) => request.address));
    const sky = await readStates(
      reader,
      atMs,
      { addresses },
      mergeDetails(batch.map((request) => request.detail)),
    ).then(
      (states) => new Map(states.map((state) => [state.address, state])),
      (error: Error) => error,
    );
    skies.set(atMs, sky);
  }
  return requests.map(({ address, atMs }) => {
    const sky = skies.get(atMs)!;
    return sky instanceof Map ? (sky.get(address) ?? null) : sky;
  });
});
