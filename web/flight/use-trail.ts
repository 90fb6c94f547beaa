import type { ErrorLike } from '@apollo/client';
import { useQuery, useSubscription } from '@apollo/client/react';
import { useEffect, useMemo, useState } from 'react';
import { LiveTrailDocument, StoredTrailDocument, type TrailPointFragment } from '../generated/graphql';

const RETRY_MS = 5000;

/** A flight's positions: growing while live, or as stored up to a past instant. */
export function useTrail(
  address: string,
  flight: { id: string; firstSeen: string } | null | undefined,
  at: string | null,
): { trail: TrailPointFragment[]; error?: ErrorLike } {
  const [live, setLive] = useState<TrailPointFragment[]>([]);
  const [failure, setFailure] = useState<ErrorLike>();
  useSubscription(LiveTrailDocument, {
    variables: { address, since: flight?.firstSeen },
    skip: at !== null || !flight || failure !== undefined,
    fetchPolicy: 'no-cache',
    ignoreResults: true,
    onError: setFailure,
    onData({ data: { data } }) {
      const positions = data?.track.positions ?? [];
      // After a reconnect the stream starts again from `since`, and replaces what we have.
      if (positions.length > 0)
        setLive((kept) => [...kept.filter(({ time }) => time < positions[0].time), ...positions]);
    },
  });

  // An error, as when the store is away, ends a subscription. Skipping it for a while starts it anew.
  useEffect(() => {
    const timer = failure && setTimeout(() => setFailure(undefined), RETRY_MS);
    return () => clearTimeout(timer);
  }, [failure]);

  const { data, error } = useQuery(StoredTrailDocument, {
    variables: { flight: flight?.id ?? '' },
    skip: at === null || !flight,
    fetchPolicy: 'no-cache',
  });
  const stored = data?.flight?.track?.positions;
  const trail = useMemo(
    () => (at === null ? live : (stored ?? []).filter(({ time }) => time <= at)),
    [at, live, stored],
  );
  return { trail, error: failure ?? error };
}
