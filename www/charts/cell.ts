/** A cell of the block matrix Π. It identifies two blocks and the edges between them. */
export type Cell = readonly [row: number, column: number];

/** Returns whether the two blocks are the row and column of the cell, in either order. */
export function matchesCell(
  [row, column]: Cell,
  firstBlock: number | undefined,
  secondBlock: number | undefined,
): boolean {
  return (
    (firstBlock === row && secondBlock === column) || (firstBlock === column && secondBlock === row)
  );
}
