import type { Flight } from '../../src/model/flights/flight.js';
import { type AircraftMoment, findFlightsAt } from '../../src/store/flights/find-flights-at.js';
import { findHearers } from '../../src/store/flights/find-hearers.js';
import { findLatestFlights } from '../../src/store/flights/find-latest-flights.js';
import { readFlights } from '../../src/store/flights/read-flights.js';
import type { Window } from '../../src/store/positions/windows.js';
import { defineLoader } from '../define-loader.js';

export const loadFlightAt = defineLoader<AircraftMoment, Flight | null>(({ reader }, moments) =>
  findFlightsAt(reader, moments),
);

export const loadFlightsOf = defineLoader<Window, Flight[]>(({ reader }, windows) => readFlights(reader, windows));

export const loadLatestFlight = defineLoader<string, Flight | null>(({ reader }, addresses) =>
  findLatestFlights(reader, addresses),
);

export const loadHearers = defineLoader<Window, string[]>(({ reader }, windows) => findHearers(reader, windows));
