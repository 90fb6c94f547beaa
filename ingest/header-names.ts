/** The headers that receivers in the field send with each line. */
export const RECEIVER_HEADERS = {
  id: 'ClientID',
  latitude: 'ReceiverLat',
  longitude: 'ReceiverLon',
  timezone: 'ClientTimezone',
} as const;

/** Milliseconds since 1970, as an import has settled them from a line's stamp and the recording's zone. */
export const SETTLED_TIME_HEADER = 'ContrailTime';
/** The same, for a recording with no stamps whose lines were spread evenly over a period. */
export const SPREAD_TIME_HEADER = 'ContrailSpreadTime';
