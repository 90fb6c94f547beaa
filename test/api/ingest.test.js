import { sharedApi } from '../support/api.js';
import { OPERATOR_TOKEN, runCommand } from '../support/contrail.js';
import { line } from '../transform/example-lines.js';

const api = sharedApi();
const during = { from: '2023-11-11T00:00:00Z', to: '2023-11-12T00:00:00Z' };
const LINES = [0, 1, 2].map((step) =>
  line({ address: 'B10001', wallMs: Date.parse('2023-11-11T12:00:00Z') + step * 1000 }),
);

async function stored(receiver) {
  await api.settled();
  const { messages } = await api.query(
    `query ($during: TimeRange!, $receiver: ID!) {
      messages(during: $during, filter: { receiverIds: [$receiver] }) { nodes { raw time } }
    }`,
    { during, receiver },
  );
  return messages.nodes;
}

const from = (hour) => LINES.map((raw, step) => ({ raw, time: `2023-11-11T${hour}:00:0${step}.000Z` }));

test('lines that are posted as text can be queried', async () => {
  const response = await fetch(`${api.url}/ingest`, {
    method: 'POST',
    headers: { authorization: `Bearer ${OPERATOR_TOKEN}`, ClientID: 'ingest-text', ClientTimezone: 'JST' },
    body: LINES.join('\r\n'),
  });
  expect(await response.json()).toMatchObject({ stored: 3, skipped: 0 });
  expect(await stored('ingest-text')).toEqual(from('03'));
});

test('recordings that overlap are stored once, also while the earlier one is in transit', async () => {
  const flags = ['--receiver=ingest-overlap', '--timezone=America/New_York', `--server=${api.url}`];
  for (const lines of [LINES.slice(1), LINES.slice(0, 2), LINES]) {
    expect((await runCommand(['import', '-', ...flags], { input: lines.join('\n') })).status).toBe(0);
  }
  expect(await stored('ingest-overlap')).toEqual(from('17'));
});

test('a recording that is imported, grows and is imported again is stored once', async () => {
  const flags = ['--receiver=ingest-import', '--timezone=America/New_York', `--server=${api.url}`];
  for (const count of [2, 3]) {
    expect((await runCommand(['import', '-', ...flags], { input: LINES.slice(0, count).join('\n') })).status).toBe(0);
  }
  expect(await stored('ingest-import')).toEqual(from('17'));
});
