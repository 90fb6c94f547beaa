import { useQuery } from '@apollo/client/react';
import { type ReactNode, useDeferredValue, useState } from 'react';
import { type PlaneFragment, SkyDocument } from '../generated/graphql';
import { colourOf } from '../map/altitude-colours';
import { amount } from '../parts/format';
import { Pending } from '../parts/pending';
import type { Sky } from './use-sky';

const MAX_LISTED = 100;

interface Props {
  sky: Sky;
  at: string | null;
  onSelect: (plane: PlaneFragment) => void;
}

/** The aircraft in view or, while something is typed, those anywhere that match it. */
export function SkyPanel({ sky, at, onSelect }: Props): ReactNode {
  const [typed, setTyped] = useState('');
  const text = useDeferredValue(typed.trim().toUpperCase());
  const search = (filter: object, skip: boolean) =>
    ({ variables: { at, filter, first: MAX_LISTED }, skip, fetchPolicy: 'no-cache' }) as const;
  const byCallsign = useQuery(SkyDocument, search({ callsignPrefix: text }, !text));
  // Six hex digits can be an address or a callsign, such as ACA123.
  const byAddress = useQuery(SkyDocument, search({ addresses: [text] }, !/^~?[\dA-F]{6}$/.test(text)));

  const { airspace, error } = text ? { airspace: byCallsign.data?.airspace, error: byCallsign.error } : sky;
  const addressed = byAddress.data?.airspace?.states ?? [];
  const named = airspace?.states.filter(({ address }) => address !== addressed[0]?.address) ?? [];
  const planes = [...addressed, ...named.sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1))];
  const count = Math.max(planes.length, airspace?.totalCount ?? 0);
  return (
    <>
      <input
        type="search"
        placeholder="Callsign or address"
        aria-label="Search by callsign or address"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      {!airspace || error ? (
        <Pending error={error} />
      ) : (
        <>
          <h2>
            {amount(count)} aircraft {text ? 'found' : 'in view'}
          </h2>
          {count === 0 && !text && (
            <p className="notice">
              Move the map, go back in time, or connect a receiver with <code>contrail feed</code>.
            </p>
          )}
          <ul className="planes">
            {planes.slice(0, MAX_LISTED).map((plane) => (
              <li key={plane.address}>
                <button onClick={() => onSelect(plane)}>
                  <i className="dot" style={{ background: colourOf(plane.onGround ? null : plane.altitudeFt) }} />
                  <b>{plane.callsign ?? plane.address}</b>
                  <span>{plane.onGround ? 'On the ground' : amount(plane.altitudeFt, ' ft')}</span>
                  <span>{amount(plane.groundSpeedKt, ' kt')}</span>
                </button>
              </li>
            ))}
          </ul>
          {!text && count > airspace.states.length && (
            <p className="notice">The map shows {amount(airspace.states.length)} of them.</p>
          )}
          {count > MAX_LISTED && <p className="notice">The first {MAX_LISTED} are listed. Search, or zoom in.</p>}
        </>
      )}
    </>
  );
}

/** Those with no callsign sort last. */
function nameOf({ callsign, address }: PlaneFragment): string {
  return `${callsign ?? '~'} ${address}`;
}
