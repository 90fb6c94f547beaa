const BEAST_ESCAPE = '\x1a';
const TAR = /^.{257}ustar/s;

/** What a stream that is not SBS looks like, by its first bytes as Latin-1, and what to do about it. */
const FORMATS: readonly [looks: { test(start: string): boolean }, verdict: string][] = [
  [/^(\xff\xfe|\xfe\xff|M\0S\0G\0)/, 'UTF-16 text. Save it as UTF-8'],
  [TAR, 'a tar archive. Unpack it, and import its files'],
  [
    /^(PK..|.7zXZ|BZh\d|\(\xb5\/\xfd)/s,
    'an archive other than gzip, or a workbook. Unpack it, or pipe it to `import -`',
  ],
  [
    { test: (start) => ['1', '2', '3'].some((type) => start.includes(BEAST_ESCAPE + type)) },
    "Beast binary, as on port 30005. SBS is on the decoder's port 30003",
  ],
  [/^[*@%][0-9A-F]{4,};/im, "AVR frames, as on port 30002. SBS is on the decoder's port 30003"],
  [/^\s*[[{]\s*(["{]|$)/, "JSON. SBS is the comma-separated text on the decoder's port 30003"],
  [/\r(MSG|MLAT),/, 'SBS whose lines end in a bare carriage return. Convert them with tr "\\r" "\\n"'],
  [/^"(MSG|MLAT)[",]/m, "SBS with quotes added, as by a spreadsheet. Use the original, or tr -d '\"'"],
  [
    /^"?(MSG|MLAT)"?([;\t|]|, )/m,
    'SBS with another separator than the comma, as a spreadsheet saves it. Use the original',
  ],
  [/^.+(MSG|MLAT),\d,/m, "SBS with a logger's prefix on each line. Remove it with sed -E 's/^.*(MSG|MLAT),/\\1,/'"],
  [/^(MSG|MLAT),\d,/m, 'SBS with fields missing or added: a line has 22'],
];

export function isTar(firstLine: Buffer): boolean {
  return TAR.test(firstLine.toString('latin1', 0, 512));
}

/** Completes "It is ...", for lines of which none is SBS. */
export function nameFormat(lines: readonly Buffer[]): string {
  const start = lines.map((line) => line.toString('latin1', 0, 1024)).join('\n');
  const [, verdict] = FORMATS.find(([looks]) => looks.test(start)) ?? [];
  return verdict ?? 'not SBS, whose lines look like MSG,3,1,1,4CA2D6,1,2024/05/01,10:00:00.000,...';
}
