import { createTransport } from '@graphiql/toolkit';
import { GraphiQL } from 'graphiql';
import 'graphiql/style.css';
import { createRoot } from 'react-dom/client';
import { credentials } from '../api/credentials';
import { openSocket } from '../api/open-socket';
import { HOUR_MS, iso } from '../parts/format';
import auditor from './examples/auditor.graphql';
import frontEnd from './examples/front-end.graphql';
import operator from './examples/operator.graphql';
import widget from './examples/widget.graphql';

globalThis.MonacoEnvironment = {
  getWorker: (_, label) =>
    new Worker(`/graphiql/${label === 'json' || label === 'graphql' ? label : 'editor'}-worker.js`, { type: 'module' }),
};

const lastHour = JSON.stringify({ during: { from: iso(Date.now() - HOUR_MS), to: iso(Date.now()) } }, null, 2);
const tabs = [frontEnd, widget, operator, auditor].map((query) => ({
  query,
  variables: query.includes('$during') ? lastHour : '',
}));
const transport = createTransport({
  url: '/graphql',
  headers: credentials,
  supportedMethods: ['POST'],
  subscriptionClient: openSocket(),
  enableIncrementalDelivery: false,
});

createRoot(document.getElementById('root')!).render(<GraphiQL transport={transport} defaultTabs={tabs} />);
