export const SIMULATION_DEFAULTS = {
  aircraftCount: 50,
  receivers: 3,
  // Near Brussels: a dozen large airports within a receiver's range.
  center: { latitude: 51.1, longitude: 4.6 },
  radiusKm: 350,
  rate: 1,
  flawShare: 0.0005,
  // Unallocated by ICAO, so no real aircraft has these.
  firstAddress: 0xd0_00_01,
};
