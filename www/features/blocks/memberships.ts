// Lookups in a block model's snapshot.

import type { BlockSnapshot } from "../../worker/types";

/** Returns the row of `node` in the (nodes × blocks) membership matrix, without copying. */
export function getMemberships({ memberships, view }: BlockSnapshot, node: number): Float32Array {
  const blockCount = view.profiles.length;
  return memberships.subarray(node * blockCount, (node + 1) * blockCount);
}

/** Returns the node at `fraction` (0 to 1, clamped) of the length of `order`. */
export function findNodeAtFraction(order: Uint32Array, fraction: number): number {
  const rank = Math.min(Math.max(Math.floor(fraction * order.length), 0), order.length - 1);
  return order[rank] ?? 0;
}
