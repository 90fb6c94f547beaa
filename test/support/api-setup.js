import { newPipeline, ON_CLUSTER, startServer } from './contrail.js';

export default async function startSharedServer() {
  const pipeline = ON_CLUSTER ? newPipeline() : null;
  const server = await startServer(pipeline?.flags);
  process.env.TEST_SERVER = JSON.stringify({ url: server.url, pipeline });
  globalThis.sharedServer = { server, pipeline };
}
