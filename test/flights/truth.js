/** Receivers' clocks, and the callsign that a waking transponder sends first, blur a flight's ends by less than this. */
const BLUR_MS = 30_000;

/** The simulator's flights as far as they were heard, to judge stitched flights by. */
export class Truth {
  #heard = new Map();

  hear(lines) {
    for (const { broadcast, flaw } of lines) {
      if (flaw === 'CUT_OFF') continue;
      const { flight, motion, transmissionType } = broadcast;
      if (!this.#heard.has(flight)) this.#heard.set(flight, { flight, named: false });
      const heard = this.#heard.get(flight);
      heard.named ||= transmissionType === 1;
      const span = (heard[motion.onGround ? 'ground' : 'air'] ??= { fromMs: motion.timeMs });
      span.toMs = motion.timeMs;
    }
  }

  /**
   * A true flight and a found one match if each is the only one to overlap the other in the air, and their callsigns
   * agree. Legs that were only heard standing or taxiing are left out: nothing marks where two halves of a stop meet.
   */
  judge(everyFlight) {
    const flown = [...this.#heard.values()].filter((heard) => heard.air);
    const parked = [...this.#heard.values()].filter((heard) => !heard.air);
    const pairs = flown.flatMap((heard) =>
      everyFlight.filter((flight) => overlaps(flight, heard)).map((flight) => ({ heard, flight })),
    );
    const found = everyFlight.filter(
      (flight) => pairs.some((pair) => pair.flight === flight) || !parked.some((heard) => overlaps(flight, heard)),
    );
    const isOnly = (pair) => !pairs.some((it) => it !== pair && (it.heard === pair.heard || it.flight === pair.flight));
    const matched = pairs
      .filter(isOnly)
      .filter(({ heard, flight }) => flight.callsign === (heard.named ? heard.flight.callsign : null))
      .map(({ heard, flight }) => ({ truth: heard.flight, flight }));
    const airports = pairs.flatMap(({ heard, flight }) =>
      ['origin', 'destination']
        .filter((end) => flight[end])
        .map((end) => ({ end, flight, found: flight[end].icao, truth: heard.flight[end].icao })),
    );
    return {
      matched,
      matchedShare: matched.length / Math.max(found.length, flown.length),
      airportCount: airports.length,
      wrongAirports: airports.filter((airport) => airport.found !== airport.truth),
    };
  }
}

function overlaps(flight, heard) {
  const { fromMs, toMs } = heard.air ?? heard.ground;
  const blurMs = Math.min(BLUR_MS, (toMs - fromMs) / 2);
  const isSame = flight.address === heard.flight.address;
  return isSame && flight.fromMs <= toMs - blurMs + 2000 && flight.lastSeenMs >= fromMs + blurMs - 2000;
}
