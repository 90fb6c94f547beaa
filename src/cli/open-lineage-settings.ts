import { InvalidArgumentError } from 'commander';
import { MAX_NAMESPACE_LENGTH, NODE_ID_SEPARATOR } from '../../ingest/lineage/namespace.js';
import { httpUrl, setting } from './setting.js';

export interface OpenLineageSettings {
  openlineageUrl?: string;
  openlineageNamespace: string;
  openlineageApiKey?: string;
}

export const openLineageSettings = [
  setting(
    '--openlineage-url <url>',
    'where to POST OpenLineage events; for Marquez it ends in /api/v1/lineage',
    httpUrl,
  ),
  setting('--openlineage-namespace <name>', 'the namespace of the jobs in those events', parseJobNamespace).default(
    'contrail',
  ),
  setting('--openlineage-api-key <key>', 'sent with them as a bearer token; prefer the variable'),
];

/** Marquez accepts any other character in a job's namespace, and replaces those that it does not support. */
function parseJobNamespace(text: string): string {
  if (text.length > 0 && text.length <= MAX_NAMESPACE_LENGTH && !NODE_ID_SEPARATOR.test(text)) return text;
  throw new InvalidArgumentError(
    `Give 1 to ${MAX_NAMESPACE_LENGTH} characters, with a colon only before // or a digit. Marquez cannot look up other names.`,
  );
}
