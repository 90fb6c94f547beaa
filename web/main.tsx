import { ApolloProvider } from '@apollo/client/react';
import { createRoot } from 'react-dom/client';
import { client } from './api/client';
import { App } from './app';
import './styles/index.css';

const { mapStyle } = await (await fetch('/map-settings.json')).json();

createRoot(document.getElementById('root')!).render(
  <ApolloProvider client={client}>
    <App mapStyle={mapStyle} />
  </ApolloProvider>,
);
