/** Where this deployment keeps its data. Namespaces are spelled as OpenLineage names its data sources. */
export interface Topology {
  logNamespace: string;
  storeNamespace: string;
  rawTopic: string;
  /** Null on the embedded store, where the transform writes straight to the tables. */
  outputTopics: { json: string; quality: string } | null;
}
