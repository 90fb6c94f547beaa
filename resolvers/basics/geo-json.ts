import { GraphQLScalarType } from 'graphql';

export const GeoJson = new GraphQLScalarType({
  name: 'GeoJSON',
  description:
    'An RFC 7946 FeatureCollection: longitude first, split at the antimeridian. Each field documents its features.',
  specifiedByURL: 'https://www.rfc-editor.org/rfc/rfc7946',
});
