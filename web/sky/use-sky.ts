import type { ErrorLike } from '@apollo/client';
import { useQuery, useSubscription } from '@apollo/client/react';
import { useRef, useState } from 'react';
import { type Box, LiveSkyDocument, type PlaneFragment, SkyDocument } from '../generated/graphql';

export interface Sky {
  /** Null until the first answer. */
  airspace: { states: PlaneFragment[]; totalCount: number } | null;
  error?: ErrorLike;
  /** Whether a past sky is on its way. */
  isLoading: boolean;
}

/** The aircraft in a box: live, or at a past instant. Thousands of them are too many for the normalised cache. */
export function useSky(box: Box, at: string | null): Sky {
  const planes = useRef(new Map<string, PlaneFragment>());
  const [live, setLive] = useState<Sky['airspace']>(null);
  const [liveError, setLiveError] = useState<ErrorLike>();
  useSubscription(LiveSkyDocument, {
    variables: { box },
    skip: at !== null,
    fetchPolicy: 'no-cache',
    ignoreResults: true,
    onError: setLiveError,
    onData({ data: { data } }) {
      if (!data) return;
      const { reset, updated, removed, totalCount } = data.airspace;
      if (reset) planes.current.clear();
      for (const plane of updated) planes.current.set(plane.address, plane);
      for (const { address } of removed) planes.current.delete(address);
      setLive({ states: [...planes.current.values()], totalCount });
      setLiveError(undefined);
    },
  });

  const past = useQuery(SkyDocument, {
    variables: { at, filter: { area: { box } } },
    skip: at === null,
    fetchPolicy: 'no-cache',
  });
  if (at === null) return { airspace: live, error: liveError, isLoading: false };
  return { airspace: (past.data ?? past.previousData)?.airspace ?? null, error: past.error, isLoading: past.loading };
}
