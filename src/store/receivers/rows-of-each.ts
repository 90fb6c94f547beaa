/** For each receiver its rows, in the order in which they came. */
export function rowsOfEach<Row extends { receiverId: string }>(
  receiverIds: readonly string[],
  rows: readonly Row[],
): Row[][] {
  const groups = Map.groupBy(rows, (row) => row.receiverId);
  return receiverIds.map((id) => groups.get(id) ?? []);
}
