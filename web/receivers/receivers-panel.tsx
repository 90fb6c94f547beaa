import { useQuery } from '@apollo/client/react';
import type { Map as MapLibre } from 'maplibre-gl';
import { type ReactNode, useState } from 'react';
import { CoverageDocument, ReceiversDocument, type TimeRange } from '../generated/graphql';
import { AreaChart } from '../parts/area-chart';
import { Figures } from '../parts/figures';
import { amount, words } from '../parts/format';
import { Pending } from '../parts/pending';
import { type Receiver, ReceiverLayers } from './receiver-layers';

export function ReceiversPanel({ map, during }: { map: MapLibre; during: TimeRange }): ReactNode {
  const [selected, setSelected] = useState<string | null>(null);
  const [showsCells, setShowsCells] = useState(true);
  const options = { variables: { during }, fetchPolicy: 'no-cache' } as const;
  const { data, previousData, error } = useQuery(ReceiversDocument, options);
  const cells = useQuery(CoverageDocument, options);
  const page = (data ?? previousData)?.receivers;
  const coverage = (cells.data ?? cells.previousData)?.coverage;
  if (!page) return <Pending error={error} />;
  if (page.nodes.length === 0) return <p className="notice">No receiver has sent anything yet.</p>;

  return (
    <>
      <ReceiverLayers
        map={map}
        receivers={page.nodes}
        cells={showsCells ? coverage?.geoJson : undefined}
        selected={selected}
        onSelect={setSelected}
      />
      <label className="row">
        <input type="checkbox" checked={showsCells} onChange={(event) => setShowsCells(event.target.checked)} />
        Coverage: {amount(coverage?.areaKm2, ' km²')}, brighter where more receivers hear
      </label>
      {page.nodes.map((receiver) => (
        <ReceiverCard
          key={receiver.id}
          receiver={receiver}
          isSelected={receiver.id === selected}
          onSelect={setSelected}
        />
      ))}
      {page.pageInfo.hasNextPage && <p className="notice">These are the first {page.nodes.length} receivers.</p>}
    </>
  );
}

interface CardProps {
  receiver: Receiver;
  isSelected: boolean;
  onSelect: (id: string | null) => void;
}

function ReceiverCard({ receiver, isSelected, onSelect }: CardProps): ReactNode {
  const { id, online, messagesPerSecond, stats, traffic, diagnoses } = receiver;
  return (
    <article className="card">
      <header className="row">
        <b>{id}</b>
        <span className={`tag ${online ? 'good' : ''}`}>{online ? amount(messagesPerSecond, '/s') : 'Offline'}</span>
        <button
          aria-pressed={isSelected}
          aria-label={`Range of ${id}`}
          onClick={() => onSelect(isSelected ? null : id)}
        >
          Range
        </button>
      </header>
      {diagnoses?.map(({ code, detail }) => (
        <p key={code} className="diagnosis">
          <b>{words(code)}.</b> {detail}
        </p>
      ))}
      <Figures
        values={{
          Aircraft: amount(stats?.aircraftCount),
          'Heard only here': amount(stats?.uniqueAircraftCount),
          Farthest: amount(stats?.maxRangeKm, ' km'),
        }}
      />
      <AreaChart
        label="Messages"
        unit=" a minute"
        points={(traffic ?? []).map(({ time, messageCount }) => ({ time, value: messageCount }))}
      />
    </article>
  );
}
