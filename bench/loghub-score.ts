/** The share of lines whose group holds exactly the lines that their true group does. */
export function groupingAccuracy(truth: readonly string[], found: readonly (string | undefined)[]): number {
  const sizes = new Map<string, number>();
  const keysOf = (event: string, line: number): string[] => [
    `true ${event}`,
    `found ${found[line]}`,
    `both ${event} ${found[line]}`,
  ];
  for (const key of truth.flatMap(keysOf)) sizes.set(key, (sizes.get(key) ?? 0) + 1);
  const right = truth.filter(
    (event, line) => found[line] !== undefined && new Set(keysOf(event, line).map((key) => sizes.get(key))).size === 1,
  );
  return right.length / truth.length;
}

/** One column of a CSV file that has a header, and a row on each line. */
export function columnOf(csv: string, name: string): string[] {
  const [header = [], ...rows] = csv
    .trimEnd()
    .split(/\r?\n/)
    .map((line) =>
      [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/g)].map(
        ([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare,
      ),
    );
  const index = header.indexOf(name);
  if (index < 0) throw new Error(`The CSV file has no ${name} column.`);
  return rows.map((row) => row[index] ?? '');
}
