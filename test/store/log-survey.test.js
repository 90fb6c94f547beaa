import { LogSurvey } from '../../src/store/completeness/log-survey.js';
import { CELLS, MESSAGES } from '../../src/store/tables/tables.js';
import { positions, START_MS, useEmbedded } from './embedded.js';

const open = useEmbedded();
const STAMP_MS = START_MS + 60_000;

test.each([
  ['nothing of a batch', MESSAGES, { untilMs: 0, tiedOffset: Infinity }, STAMP_MS + 1, START_MS],
  ['a part of a batch, which has one stamp', MESSAGES, { untilMs: STAMP_MS, tiedOffset: 1 }, STAMP_MS + 1, START_MS],
  ['all of a batch', MESSAGES, { untilMs: STAMP_MS, tiedOffset: 2 }, STAMP_MS + 1, null],
  ['nothing of a batch that is not due yet', MESSAGES, { untilMs: 0, tiedOffset: Infinity }, STAMP_MS, null],
  ['none of the positions that it takes', CELLS, { untilMs: 0, tiedOffset: -1 }, STAMP_MS + 1, START_MS + 1000],
])('the survey gives the times that are overdue in a table with %s', async (_, table, stored, dueMs, fromMs) => {
  const { log } = await open({ clock: () => STAMP_MS });
  await log.append(positions(0, 3));
  const survey = new LogSurvey(log, stored.untilMs, () => STAMP_MS);
  await survey.ready;
  expect(survey.lacking(table, new Map([[0, stored]]), dueMs)).toEqual(
    fromMs ? [{ fromMs, toMs: START_MS + 2001 }] : [],
  );
  survey.stop();
});
