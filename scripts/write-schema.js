import { writeFileSync } from 'node:fs';
import { printSchema } from 'graphql';
import { buildSchema } from '../dist/resolvers/schema.js';

writeFileSync('schema.graphql', `${printSchema(buildSchema())}\n`);
