import { Simulation } from '../../ingest/simulator/simulation.js';

/** What each receiver of a simulation heard in `during`, for `api.load`. */
export function simulatedRecordings(during, { receivers, ...options }) {
  const period = { fromMs: Date.parse(during.from), toMs: Date.parse(during.to) };
  const simulation = new Simulation({ startMs: period.fromMs, receivers: receivers.map((id) => ({ id })), ...options });
  const heard = [...simulation.batches({ ...period, fromMs: period.fromMs + 1000, toMs: period.toMs - 1000 })];
  return simulation.receivers.map(({ id, location }) => ({
    receiver: id,
    location: `${location.latitude},${location.longitude}`,
    lines: heard.flatMap(({ lines }) => lines.filter((line) => line.receiver.id === id).map((line) => line.text)),
  }));
}
