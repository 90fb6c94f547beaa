import { writeFileSync } from 'node:fs';

/** Writes a Java properties file. Such files are read as Latin-1, so other characters go in as escapes. */
export function writeProperties(path, properties) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const lines = Object.entries(properties).map(
    ([key, value]) => `${key}=${String(value).replace(/[^ -[\]-~]/g, escape)}\n`,
  );
  writeFileSync(path, lines.join(''));
}
