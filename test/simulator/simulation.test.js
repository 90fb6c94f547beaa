import { motionAt } from '../../ingest/simulator/route.js';
import { liveEntries } from '../../ingest/simulator/simulated-entries.js';
import { Simulation } from '../../ingest/simulator/simulation.js';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { distanceKm } from '../../src/model/geometry.js';

const startMs = Date.parse('2025-06-01T12:00:00Z');
const minutes = (from, to) => ({ fromMs: startMs + from * 60_000, toMs: startMs + to * 60_000 });
const simulate = (options) => new Simulation({ seed: 1, startMs, aircraftCount: 20, rate: 0.2, ...options });
const linesOf = (simulation, period, stepMs) => [...simulation.batches(period, stepMs)].flatMap((batch) => batch.lines);
const textOf = (...args) => linesOf(...args).map((line) => line.text);

function transformed(lines) {
  const transformer = openTransformer(null);
  return liveEntries(lines).map((entry, offset) => ({
    line: lines[offset],
    message: transformer.apply({ ...entry, topic: 'raw', epoch: 'epoch', partition: 0, offset }),
  }));
}

test('a seed gives the same lines however time is cut, and another seed gives others', () => {
  const whole = textOf(simulate(), minutes(0, 4));
  expect(whole.length).toBeGreaterThan(1000);
  expect([...textOf(simulate(), minutes(0, 1.5), 777), ...textOf(simulate(), minutes(1.5, 4), 50)]).toEqual(whole);
  expect(textOf(simulate({ seed: 2 }), minutes(0, 4))).not.toEqual(whole);
});

test('flawless lines pass every check and say where the aircraft truly is, in any zone and with any clock', () => {
  const receivers = [{}, { utcOffsetMinutes: 345 }, { clockErrorMs: -5000 }];
  const results = transformed(linesOf(simulate({ receivers, flawShare: 0 }), minutes(0, 10)));
  const wrong = results.filter(({ line: { receiver, broadcast }, message }) => {
    const lateMs = message.timeMs - receiver.clockErrorMs - broadcast.motion.timeMs;
    const offKm = message.latitude === null ? 0 : distanceKm(message, broadcast.motion);
    return message.status !== 'ACCEPTED' || message.failedChecks !== 0 || lateMs < 0 || lateMs > 20 || offKm > 0.001;
  });
  expect(wrong.slice(0, 3)).toEqual([]);
  expect(new Set(results.map(({ message }) => message.transmissionType))).toEqual(new Set([1, 2, 3, 4, 5, 6, 7, 8]));
});

test('receivers overlap, and each loses some broadcasts', () => {
  const copies = [...Map.groupBy(linesOf(simulate(), minutes(0, 5)), (line) => line.broadcast).values()];
  expect(new Set(copies.map((lines) => lines.length))).toEqual(new Set([1, 2, 3]));
});

test('flawed lines come in every kind', () => {
  const flawed = transformed(linesOf(simulate({ flawShare: 0.05 }), minutes(0, 5))).filter(({ line }) => line.flaw);
  const last = (flaw) => flawed.findLast(({ line }) => line.flaw === flaw).message;
  expect(last('CUT_OFF').status).toBe('REJECTED');
  expect(last('GHOST_POSITION').confirmed).toBe(false);
  expect(last('WILD_ALTITUDE').altitudeFt).toBeNull();
  expect(last('STRAY_CALLSIGN').callsign).toMatch(/X$/);
});

test.each([
  ['Brussels', {}],
  ['the antimeridian', { center: { latitude: -17, longitude: 180 }, radiusKm: 900 }],
])('around %s, each leg goes at a believable pace from where the last one ended', (_, options) => {
  const flights = simulate(options).flights(minutes(0, 1440));
  for (const legs of Map.groupBy(flights, (flight) => flight.address).values()) {
    expect(legs.slice(1).map((leg) => leg.origin)).toEqual(legs.slice(0, -1).map((leg) => leg.destination));
  }
  const motions = flights.flatMap((flight) => flight.path);
  expect(Math.max(...motions.map((motion) => motion.groundSpeedKt))).toBeLessThan(500);
  expect(Math.max(...motions.map((motion) => Math.abs(motion.verticalRateFpm)))).toBeLessThan(6000);
  for (const { path, origin, destination, takeoffMs, landingMs } of flights) {
    expect(distanceKm(motionAt(path, takeoffMs), origin)).toBeLessThan(2);
    expect(distanceKm(motionAt(path, landingMs), destination)).toBeLessThan(2);
  }
  expect(flights.some((flight) => flight.hole)).toBe(true);
  expect(flights.some((flight) => flight.emergencyMs)).toBe(true);
});
