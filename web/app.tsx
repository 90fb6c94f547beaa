import { useQuery, useReactiveVar } from '@apollo/client/react';
import type { Map as MapLibre } from 'maplibre-gl';
import { type ReactNode, useCallback, useState } from 'react';
import { isDisconnected } from './api/client';
import { firstError } from './api/first-error';
import { polled } from './api/polled';
import { FlightPanel } from './flight/flight-panel';
import { OverviewDocument, type PlaneFragment } from './generated/graphql';
import { COLOURS } from './map/altitude-colours';
import { MapView } from './map/map-view';
import { useViewport } from './map/use-viewport';
import { HOUR_MS, iso, MINUTE_MS } from './parts/format';
import { Problem } from './parts/problem';
import { PipelinePanel } from './pipeline/pipeline-panel';
import { ReceiversPanel } from './receivers/receivers-panel';
import { AircraftLayer } from './sky/aircraft-layer';
import { SkyPanel } from './sky/sky-panel';
import { TimeBar } from './sky/time-bar';
import { useFirstView } from './sky/use-first-view';
import { useSky } from './sky/use-sky';

const TABS = ['Sky', 'Receivers', 'Pipeline'] as const;
const NO_PLANES: PlaneFragment[] = [];

export function App({ mapStyle }: { mapStyle: string | null }): ReactNode {
  const [map, setMap] = useState<MapLibre | null>(null);
  return (
    <main>
      {map && <Controls map={map} />}
      <MapView mapStyle={mapStyle} onLoad={setMap} />
    </main>
  );
}

/** Holds what is chosen: the tab, the aircraft, and the instant, which is null for live. */
function Controls({ map }: { map: MapLibre }): ReactNode {
  const [tab, setTab] = useState<(typeof TABS)[number]>('Sky');
  const [address, setAddress] = useState<string | null>(null);
  const [at, setAt] = useState<string | null>(null);
  const overview = useQuery(OverviewDocument, polled(10_000));
  const stored = (overview.data ?? overview.previousData)?.dataRange;
  const sky = useSky(useViewport(map), at);
  const isOffline = useReactiveVar(isDisconnected);
  const isLockedOut = firstError(overview.error)?.code === 'UNAUTHENTICATED';
  useFirstView(map, at);

  const select = useCallback((chosen: string) => {
    setAddress(chosen);
    setTab('Sky');
  }, []);

  function find({ address: chosen, latitude, longitude }: PlaneFragment): void {
    select(chosen);
    if (latitude != null && longitude != null)
      map.easeTo({ center: [longitude, latitude], zoom: Math.max(6, map.getZoom()) });
  }

  function panel(): ReactNode {
    if (isLockedOut) return <Problem error={overview.error!} />;
    if (tab === 'Pipeline') return <PipelinePanel />;
    if (tab === 'Receivers') return <ReceiversPanel map={map} during={hourUpTo(at ?? stored?.to, stored?.from)} />;
    if (address)
      return <FlightPanel key={address} map={map} address={address} at={at} onClose={() => setAddress(null)} />;
    return <SkyPanel sky={sky} at={at} onSelect={find} />;
  }

  return (
    <>
      <AircraftLayer map={map} planes={sky.airspace?.states ?? NO_PLANES} selected={address} onSelect={select} />
      <aside onKeyDown={(event) => event.key === 'Escape' && setAddress(null)}>
        <nav className="row">
          <h1>
            <img src="/icon.svg" alt="" /> Contrail
          </h1>
          {TABS.map((name) => (
            <button key={name} aria-pressed={name === tab} onClick={() => setTab(name)}>
              {name}
            </button>
          ))}
          <a href="/graphql">API</a>
        </nav>
        <section aria-label={tab}>{panel()}</section>
      </aside>
      <div className="overlay">
        <p className="legend">
          0 <i style={{ background: `linear-gradient(90deg, ${COLOURS.slice(1).join()})` }} /> 40,000 ft
        </p>
        {isOffline && !isLockedOut && (
          <p className="banner" role="alert">
            Disconnected. Trying again…
          </p>
        )}
        {stored && <TimeBar stored={stored} at={at} isLoading={sky.isLoading} onChange={setAt} />}
      </div>
    </>
  );
}

/** In whole minutes, so that a chart's last bar is not short, and the question changes only once a minute. */
function hourUpTo(time: string | undefined, storedFrom: string | undefined): { from: string; to: string } {
  const endMs = Math.floor((time ? Date.parse(time) : Date.now()) / MINUTE_MS) * MINUTE_MS;
  // What lies before the stored data may be past retention, and would be refused.
  const fromMs = Math.max(endMs - HOUR_MS, storedFrom ? Math.floor(Date.parse(storedFrom) / HOUR_MS) * HOUR_MS : 0);
  return { from: iso(Math.min(fromMs, endMs)), to: iso(endMs) };
}
