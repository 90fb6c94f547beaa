import { resolve } from 'node:path';
import { buildDatasetNamespace } from '../../ingest/lineage/namespace.js';
import type { Topology } from '../../ingest/lineage/topology.js';
import type { BackendSettings } from './backend.js';

export function topologyOf({ kafka, druid, data, rawTopic, jsonTopic, qualityTopic }: BackendSettings): Topology {
  if (!kafka || !druid) {
    const namespace = buildDatasetNamespace('duckdb', resolve(data));
    return { logNamespace: namespace, storeNamespace: namespace, rawTopic, outputTopics: null };
  }
  return {
    logNamespace: buildDatasetNamespace('kafka', kafka[0]),
    storeNamespace: buildDatasetNamespace('druid', new URL(druid).host),
    rawTopic,
    outputTopics: { json: jsonTopic, quality: qualityTopic },
  };
}
