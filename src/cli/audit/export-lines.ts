import { ContrailError } from '../../model/contrail-error.js';
import { type Ask, askPages } from './ask.js';

export type ExportFormat = 'ndjson' | 'sbs';

export interface ExportScope {
  during: { from: string; to: string };
  filter: { addresses?: string[]; receiverIds?: string[] };
}

const FLIGHT = 'query Flight($id: ID!) { flight(id: $id) { firstSeen lastSeen aircraft { address } } }';

const WITH_LINEAGE = `
  id status time timeSource recordedAt processedAt receiver { id } receiverLocation { latitude longitude } rangeKm
  address transmissionType latitude longitude source callsign squawk altitudeFt geometricAltitudeFt groundSpeedKt
  trackDeg verticalRateFpm onGround emergency raw rawBase64 headers { key value }
  logPosition { topic partition offset } transformVersion checks { check passed detail }`;

const PAGE_MESSAGES = 1500;

/** The places of the generated and the logged date and time in an SBS line. */
const FIRST_STAMP_FIELD = 6;

export async function scopeOfFlight(ask: Ask, id: string): Promise<ExportScope> {
  type Flight = { firstSeen: string; lastSeen: string; aircraft: { address: string } };
  const { flight } = await ask<{ flight: Flight | null }>(FLIGHT, { id });
  if (!flight) throw new ContrailError('BAD_USER_INPUT', 'The store holds no flight with the id given to --flight.');
  const to = new Date(Date.parse(flight.lastSeen) + 1).toISOString();
  return { during: { from: flight.firstSeen, to }, filter: { addresses: [flight.aircraft.address] } };
}

/** The text of an export, a page of messages at a time, oldest first. */
export async function* exportLines(ask: Ask, scope: ExportScope, format: ExportFormat): AsyncGenerator<string> {
  const isSbs = format === 'sbs';
  const query = `
    query Export($during: TimeRange!, $filter: MessageFilter, $first: Int!, $after: String) {
      page: messages(during: $during, filter: $filter, first: $first, after: $after) {
        nodes { ${isSbs ? 'time raw' : WITH_LINEAGE} }
        pageInfo { hasNextPage endCursor }
      }
    }`;
  const filter = isSbs ? { ...scope.filter, status: 'ACCEPTED' } : scope.filter;
  const variables = { ...scope, filter, first: PAGE_MESSAGES };
  for await (const messages of askPages<{ time: string; raw: string }>(ask, query, variables)) {
    yield messages.map((message) => `${isSbs ? inUtc(message) : JSON.stringify(message)}\n`).join('');
  }
}

/** Receivers stamp lines in their own zones, or not at all, so one file needs the settled times in their place. */
function inUtc({ time, raw }: { time: string; raw: string }): string {
  const stamp = [time.slice(0, 10).replaceAll('-', '/'), time.slice(11, -1)];
  return raw
    .trim()
    .split(',')
    .toSpliced(FIRST_STAMP_FIELD, 4, ...stamp, ...stamp)
    .join(',');
}
