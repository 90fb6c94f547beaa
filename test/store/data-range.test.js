import { rawEntry } from '../../ingest/raw-entry.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/model/period.js';
import { findDataRange, findNewestStoredMs } from '../../src/store/find-data-range.js';
import { line } from '../transform/example-lines.js';
import { positions, START_MS, useEmbedded } from './embedded.js';

const openStore = useEmbedded();
const NOW_MS = START_MS + 10 * DAY_MS;
const UNSTAMPED_LINE = line({ generated: ',' });

test.each([
  ['stamped 23 hours ahead', rawEntry(line({ wallMs: NOW_MS + 23 * HOUR_MS }), [], NOW_MS)],
  ['recorded a year ahead', rawEntry(UNSTAMPED_LINE, [], NOW_MS + 365 * DAY_MS)],
  ['recorded with a timestamp in seconds', rawEntry(UNSTAMPED_LINE, [], NOW_MS / 1000)],
  ['stamped and recorded in 1970', rawEntry(line({ wallMs: 1000 }), [], 1000)],
])('one line %s moves neither dataRange nor newestStored, then or later', async (_name, entry) => {
  let nowMs = NOW_MS;
  const { log, store, messages } = await openStore({ clock: () => nowMs });
  await log.append([...positions(0, 10), entry]);
  expect(await messages()).toHaveLength(11);
  for (nowMs of [NOW_MS, NOW_MS + 400 * DAY_MS]) {
    expect(await findDataRange(store.reader())).toEqual({ fromMs: START_MS, toMs: START_MS + 9001 });
    expect(await findNewestStoredMs(store.reader())).toBe(START_MS + 9000);
  }
});

test('lines from a clock that is under an hour ahead count at their processing time', async () => {
  const { log, reader } = await openStore({ clock: () => NOW_MS });
  await log.append(positions(0, 10, NOW_MS + 30 * MINUTE_MS));
  expect(await findDataRange(reader)).toEqual({ fromMs: NOW_MS, toMs: NOW_MS + 1 });
  expect(await findNewestStoredMs(reader)).toBe(NOW_MS);
});
