import { hasSameFilterValues, isLocated } from '../model/aircraft-filter.js';
import type { Airspace, AirspaceView } from '../model/airspace.js';
import type { Area } from '../model/area.js';
import { ContrailError } from '../model/contrail-error.js';
import { FIELD_RULES } from '../model/fusion/fields.js';
import { LiveFusion } from '../model/fusion/live-fusion.js';
import type { Message } from '../model/message.js';
import type { Clock } from '../model/period.js';
import type { AircraftState, Position } from '../model/report.js';
import { Grid } from './grid.js';
import { isFromLiveFeed, isOfUse, toKeep } from './intake.js';
import { Listeners } from './listeners.js';
import { type LiveReceiver, OnlineReceivers } from './online-receivers.js';
import { Phases } from './phases.js';
import type { SkyEvent } from './sky-event.js';
import type { Sky, SkyCounts } from './sky.js';
import { StateIndex } from './state-index.js';

/** Twice the most that have ever flown at once. Addresses can be made up, so there must be an end to them. */
const MAX_AIRCRAFT = 50_000;
/** A silent aircraft is remembered for as long as its callsign would still stand. */
const REMEMBERED_MS = FIELD_RULES.CALLSIGN.expiryMs;
const AIRCRAFT_PER_SWEEP_STEP = 1000;
const WATCH_GRID = new Grid(10);

interface Followed {
  fusion: LiveFusion;
  phases: Phases;
  state: AircraftState | null;
  /** The cell it is in and the one it came from, whose watchers must see it go. */
  cells: number[];
  /** Whether a value has expired since its last message. */
  hasExpiredValue: boolean;
  arrivedMs: number;
  messageCount: number;
}

/** The sky as a function of the messages that it is given and of the time. It does no I/O. */
export class CurrentSky implements Sky {
  isFilled = false;
  readonly #followed = new Map<string, Followed>();
  readonly #states = new StateIndex();
  readonly #receivers = new OnlineReceivers();
  readonly #positions = new Listeners<string, Position>();
  readonly #changes = new Listeners<number, AircraftState>();
  readonly #events = new Listeners<'all', SkyEvent>();
  readonly #emit = (event: SkyEvent): void => this.#events.tell('all', event);
  readonly #messageCounts = { ACCEPTED: 0, REJECTED: 0, IGNORED: 0 };
  #lagMs = 0;

  constructor(private readonly clock: Clock) {}

  add(messages: readonly Message[]): void {
    const nowMs = this.clock();
    for (const message of messages) {
      this.#lagMs = Math.max(0, nowMs - message.processedAtMs);
      if (this.isFilled) this.#messageCounts[message.status]++;
      if (!isFromLiveFeed(message)) continue;
      this.#receivers.add(message);
      if (isOfUse(message, nowMs)) this.#hear(message, nowMs);
    }
  }

  /** Lets time pass. In a flood of addresses, the silent and those that were heard only once make room. */
  sweep(): void {
    Array.from(this.sweepInSteps());
  }

  /** `sweep`, in steps of a few milliseconds, between which messages may be added. */
  *sweepInSteps(): Generator<void> {
    let nowMs = this.clock();
    let sweptCount = 0;
    const isFull = this.#followed.size >= MAX_AIRCRAFT;
    for (const [address, aircraft] of this.#followed) {
      if (++sweptCount % AIRCRAFT_PER_SWEEP_STEP === 0) {
        yield;
        nowMs = this.clock();
      }
      const isStray = isFull && aircraft.messageCount === 1;
      const state = isStray ? null : aircraft.fusion.state(nowMs);
      aircraft.hasExpiredValue ||= state !== aircraft.state;
      this.#show(aircraft, state, nowMs);
      if (!aircraft.state && (isFull || nowMs - aircraft.arrivedMs > REMEMBERED_MS)) this.#followed.delete(address);
    }
    this.#receivers.sweep(nowMs);
  }

  get revision(): number {
    return this.#states.revision;
  }

  airspace(view: AirspaceView): Airspace {
    return this.#filledStates().airspace(view, this.clock());
  }

  state(address: string): AircraftState | null {
    return this.#filledStates().get(address);
  }

  receivers(): ReadonlyMap<string, LiveReceiver> {
    return this.#receivers.byId;
  }

  onPosition(address: string, listener: (position: Position) => void, signal: AbortSignal): void {
    this.#positions.add([address], listener, signal);
  }

  onChangeNear(area: Area, listener: (state: AircraftState) => void, signal: AbortSignal): void {
    this.#changes.add(WATCH_GRID.cellsOver(area.bounds), listener, signal);
  }

  onEvent(listener: (event: SkyEvent) => void, signal: AbortSignal): void {
    this.#events.add(['all'], listener, signal);
  }

  counts(): SkyCounts {
    return {
      aircraft: this.#states.size,
      receivers: this.#receivers.byId.size,
      messages: { ...this.#messageCounts },
      watchers: this.#positions.count + this.#changes.count + this.#events.count,
      lagMs: this.#lagMs,
    };
  }

  #hear(message: Message, nowMs: number): void {
    const address = message.address!;
    let aircraft = this.#followed.get(address);
    if (!aircraft) {
      if (this.#followed.size >= MAX_AIRCRAFT) return;
      aircraft = {
        fusion: new LiveFusion(address),
        phases: new Phases(),
        state: null,
        cells: [],
        hasExpiredValue: false,
        arrivedMs: 0,
        messageCount: 0,
      };
      this.#followed.set(address, aircraft);
    }
    const positions = aircraft.fusion.add(toKeep(message), Math.min(message.processedAtMs, nowMs));
    aircraft.arrivedMs = nowMs;
    aircraft.messageCount++;
    const before = aircraft.hasExpiredValue ? null : aircraft.state;
    const state = aircraft.fusion.state(nowMs);
    aircraft.hasExpiredValue = false;
    this.#show(aircraft, state, nowMs);
    for (const position of positions) this.#positions.tell(address, position);
    if (!state || (before && hasSameFilterValues(before, state))) return;

    if (isLocated(state)) {
      const cell = WATCH_GRID.cellOf(state);
      if (cell !== aircraft.cells[0]) aircraft.cells = [cell, ...aircraft.cells.slice(0, 1)];
    }
    for (const watched of aircraft.cells) this.#changes.tell(watched, state);
  }

  #show(aircraft: Followed, state: AircraftState | null, nowMs: number): void {
    const before = aircraft.state;
    const known = state ?? before;
    if (!known) return;
    aircraft.state = state;
    if (!state) this.#states.delete(known.address);
    else if (state !== before) this.#states.set(state);
    aircraft.phases.follow(before, state, known.lastSeenMs + (nowMs - aircraft.arrivedMs), this.#emit);
  }

  #filledStates(): StateIndex {
    if (this.isFilled) return this.#states;
    throw new ContrailError('UNAVAILABLE', 'The server is still reading the last minutes of the log. Try again soon.');
  }
}
