import { useQuery } from '@apollo/client/react';
import type { Map as MapLibre } from 'maplibre-gl';
import { type ReactNode, useState } from 'react';
import { polled } from '../api/polled';
import { FlightOfDocument } from '../generated/graphql';
import { AreaChart } from '../parts/area-chart';
import { Figures } from '../parts/figures';
import { amount, timeOfDay } from '../parts/format';
import { Pending } from '../parts/pending';
import { ProvenanceView } from './provenance-view';
import { TrailLayer } from './trail-layer';
import { useTrail } from './use-trail';

const REFRESH_MS = 2000;

interface Props {
  map: MapLibre;
  address: string;
  at: string | null;
  onClose: () => void;
}

export function FlightPanel({ map, address, at, onClose }: Props): ReactNode {
  const { data, previousData, error } = useQuery(FlightOfDocument, {
    variables: { address, at },
    ...polled(at === null ? REFRESH_MS : 0),
    // The live figures still come while the store, and with it the flight, is away.
    errorPolicy: 'all',
  });
  const answer = data ?? previousData;
  const state = answer?.aircraft?.state;
  const { trail, error: trailError } = useTrail(address, state?.flight, at);
  const [pickedId, setPickedId] = useState<string | null>(null);
  const picked = trail.find(({ id }) => id === pickedId);

  return (
    <>
      <TrailLayer map={map} trail={trail} picked={pickedId} onPick={setPickedId} />
      <header className="row">
        <h2 className="title">
          {state?.callsign ?? address} <small>{state?.callsign && address}</small>
        </h2>
        {state?.emergency && <span className="tag bad">Emergency</span>}
        <button onClick={onClose} autoFocus>
          Close
        </button>
      </header>
      {(!answer || error || trailError) && <Pending error={error ?? trailError} />}
      {answer && !state && <p className="notice">It is not heard at this time.</p>}
      {state && (
        <>
          <div className="route">
            {[state.flight?.origin, state.flight?.destination].map((airport, end) => (
              <p key={end}>
                <b>{airport?.iata ?? airport?.icao ?? '···'}</b>
                {airport?.name ?? (end === 0 ? 'Take-off not seen' : 'No landing seen')}
              </p>
            ))}
          </div>
          <Figures
            values={{
              Altitude: state.onGround ? 'Ground' : amount(state.altitudeFt, ' ft'),
              Speed: amount(state.groundSpeedKt, ' kt'),
              Climb: amount(state.verticalRateFpm, ' ft/min'),
              Track: amount(state.trackDeg, '°'),
              Squawk: state.squawk ?? '–',
              Receivers: amount(state.receiverCount),
            }}
          />
        </>
      )}
      <AreaChart
        label="Altitude"
        unit=" ft"
        markedTime={picked?.time}
        points={trail.flatMap(({ time, altitudeFt: value }) => (value == null ? [] : { time, value }))}
      />
      {trail.length > 0 && (
        <label className="stack">
          {picked
            ? `The position at ${timeOfDay(picked.time)} UTC`
            : `Pick one of ${amount(trail.length)} positions, here or on the map`}
          <input
            type="range"
            max={trail.length - 1}
            value={picked ? trail.indexOf(picked) : trail.length - 1}
            onChange={(event) => setPickedId(trail[event.target.valueAsNumber].id)}
          />
        </label>
      )}
      {picked && <ProvenanceView position={picked.id} />}
    </>
  );
}
