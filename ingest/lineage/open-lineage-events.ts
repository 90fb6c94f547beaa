import { checkBit, CHECKS } from '../../src/model/check.js';
import { MESSAGE_FIELDS } from '../../src/model/message-fields.js';
import type { FailureCount } from '../../src/store/audit/count-failures.js';
import { ALL_FIELDS } from '../../src/store/select-messages.js';
import type { Store } from '../../src/store/store.js';
import { columnsOf } from '../../src/store/tables/columns.js';
import type { Table } from '../../src/store/tables/table.js';
import { TABLES } from '../../src/store/tables/tables.js';
import { TRANSFORM_VERSION } from '../transform/transform-version.js';
import { rawSources } from './raw-sources.js';
import type { Topology } from './topology.js';

interface Dataset {
  namespace: string;
  name: string;
}

interface Column {
  name: string;
  type: string;
  /** Fields of the job's input. */
  sources: readonly string[];
}

/** The parts of a run event that say what a job is, and what it reads and writes. */
export interface JobDescription {
  job: Dataset & { facets: object };
  inputs: object[];
  outputs: object[];
}

const SPEC = 'https://openlineage.io/spec';
export const RUN_EVENT_SCHEMA = `${SPEC}/2-0-2/OpenLineage.json#/$defs/RunEvent`;
export const PRODUCER = `urn:contrail:transform:${encodeURIComponent(TRANSFORM_VERSION)}`;

/** The transform and, on Druid, a supervisor for each table. `failures` is null while the store cannot be asked. */
export function describeJobs(
  namespace: string,
  topology: Topology,
  store: Store,
  failures: FailureCount[] | null,
): JobDescription[] {
  const topic = (name: string): Dataset => ({ namespace: topology.logNamespace, name });
  const job = (name: string): JobDescription['job'] => {
    const jobType = { processingType: 'STREAMING', integration: 'CONTRAIL', jobType: 'JOB' };
    return { namespace, name, facets: { jobType: facet('JobTypeJobFacet', '2-0-4', jobType) } };
  };
  const tableFrom = (input: Dataset, table: Table, sourcesOf: typeof rawSources): object => {
    const columns = columnsOf(table).map((column) => ({ ...column, sources: sourcesOf(column.fields) }));
    return output({ namespace: topology.storeNamespace, name: store.tableName(table) }, columns, input);
  };

  const raw = topic(topology.rawTopic);
  const rawSchema = schemaFacet(rawSources(ALL_FIELDS).map((name) => ({ name, type: 'string' })));
  const transform = {
    job: job(`${raw.name}.transform`),
    inputs: [{ ...describeDataset(raw, { schema: rawSchema }), inputFacets: failures ? qualityFacets(failures) : {} }],
  };
  if (!topology.outputTopics)
    return [{ ...transform, outputs: TABLES.map((table) => tableFrom(raw, table, rawSources)) }];

  const json = topic(topology.outputTopics.json);
  return [
    {
      ...transform,
      outputs: [
        output(json, Object.values(MESSAGE_FIELDS), raw),
        describeDataset(topic(topology.outputTopics.quality)),
      ],
    },
    ...TABLES.map((table) => ({
      job: job(`${store.tableName(table)}.supervisor`),
      inputs: [describeDataset(json)],
      outputs: [tableFrom(json, table, (fields) => fields.map((field) => MESSAGE_FIELDS[field].name))],
    })),
  ];
}

function output(dataset: Dataset, columns: readonly Column[], input: Dataset): object {
  const fields = Object.fromEntries(
    columns.map(({ name, sources }) => [name, { inputFields: sources.map((field) => ({ ...input, field })) }]),
  );
  const columnLineage = facet('ColumnLineageDatasetFacet', '1-2-0', { fields });
  return describeDataset(dataset, { schema: schemaFacet(columns), columnLineage });
}

/** Without the dataSource facet, Marquez stores a source with no URL, and then fails to list any of its sources. */
function describeDataset(dataset: Dataset, facets: object = {}): object {
  const dataSource = facet('DatasourceDatasetFacet', '1-0-1', { name: dataset.namespace, uri: dataset.namespace });
  return { ...dataset, facets: { dataSource, ...facets } };
}

function schemaFacet(columns: readonly Omit<Column, 'sources'>[]): object {
  return facet('SchemaDatasetFacet', '1-2-0', { fields: columns.map(({ name, type }) => ({ name, type })) });
}

function qualityFacets(failures: FailureCount[]): object {
  const total = (rows: FailureCount[]): number => rows.reduce((sum, { count }) => sum + count, 0);
  const assertions = CHECKS.map((check) => {
    const failed = total(failures.filter(({ failedChecks }) => failedChecks & checkBit(check)));
    return { assertion: check, success: failed === 0, severity: 'warn', expected: '0', actual: String(failed) };
  });
  const metrics = { rowCount: total(failures), columnMetrics: {} };
  return {
    dataQualityMetrics: facet('DataQualityMetricsInputDatasetFacet', '1-0-3', metrics),
    dataQualityAssertions: facet('DataQualityAssertionsDatasetFacet', '1-1-0', { assertions }),
  };
}

function facet(name: string, version: string, body: object): object {
  return { _producer: PRODUCER, _schemaURL: `${SPEC}/facets/${version}/${name}.json#/$defs/${name}`, ...body };
}
