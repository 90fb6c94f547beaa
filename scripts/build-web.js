// Builds the map and GraphiQL into dist/web, with the types of the map's operations on the way.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { generate } from '@graphql-codegen/cli';
import { build } from 'esbuild';
import { countries } from './countries.js';

await generate({
  schema: 'schema.graphql',
  documents: 'web/api/operations.graphql',
  silent: true,
  generates: {
    'web/generated/': {
      preset: 'client',
      presetConfig: { fragmentMasking: false },
      config: {
        enumsAsTypes: true,
        scalars: { DateTime: 'string', SafeInt: 'number', GeoJSON: 'geojson#FeatureCollection as GeoJson' },
        useTypeImports: true,
      },
    },
  },
});

const { outputFiles } = await build({
  entryPoints: [
    'web/index.html',
    'web/icon.svg',
    'web/main.tsx',
    'web/graphiql/index.html',
    'web/graphiql/main.tsx',
    { in: 'maplibre-gl/dist/maplibre-gl-worker.mjs', out: 'map-worker' },
    { in: 'monaco-editor/editor/editor.worker.js', out: 'graphiql/editor-worker' },
    { in: 'monaco-editor/languages/features/json/json.worker.js', out: 'graphiql/json-worker' },
    { in: 'monaco-graphql/esm/graphql.worker.js', out: 'graphiql/graphql-worker' },
  ],
  loader: { '.html': 'copy', '.svg': 'copy', '.graphql': 'text', '.ttf': 'dataurl' },
  outbase: 'web',
  outdir: 'dist/web',
  format: 'esm',
  tsconfig: 'web/tsconfig.json',
  bundle: true,
  minify: true,
  write: false,
});

for (const { path, contents } of [
  ...outputFiles,
  { path: 'dist/web/countries.json', contents: JSON.stringify(countries()) },
]) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  writeFileSync(`${path}.gz`, gzipSync(contents));
}
