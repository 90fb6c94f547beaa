import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { scratchFolder } from '../support/contrail.js';
import { backendOf } from '../support/settled.js';
import { sampleEntries, testTables } from './table-behaviour.js';

describe('on DuckDB', () => {
  let backend;
  const messages = [];

  beforeAll(async () => {
    backend = await backendOf(['--data', scratchFolder()]);
    await backend.log.startTransform(openTransformer);
    // In several commits, so that the roll-ups have partial rows.
    for (const entries = sampleEntries(); entries.length > 0;) {
      messages.push(...(await backend.log.append(entries.splice(0, 700))).messages);
    }
  });
  afterAll(() => backend.close());

  testTables(() => ({ store: backend.store, messages }));
});
