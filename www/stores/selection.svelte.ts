// The hovered and selected nodes and blocks, which all views highlight alike.

import type { Cell } from "../charts/cell";
import type { Persistent } from "../persistence/sections";

export class SelectionStore implements Persistent<number[]> {
  /** A cell of Π, which represents two blocks and the edges between them. */
  hoveredCell = $state.raw<Cell>();
  hoveredNode = $state<number>();
  /** The selected nodes. */
  nodes = $state.raw<number[]>([]);
  /** The selected node, if exactly one is selected. */
  readonly singleNode = $derived(this.nodes.length === 1 ? this.nodes[0] : undefined);
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- The set is replaced, never mutated.
  readonly nodeSet: ReadonlySet<number> = $derived(new Set(this.nodes));

  /** Replaces the selection by `node` or, if `isAdditive`, toggles `node` in the selection. */
  selectNode(node: number, isAdditive = false): void {
    const otherNodes = isAdditive ? this.nodes.filter((other) => other !== node) : [];
    this.nodes = isAdditive && this.nodeSet.has(node) ? otherNodes : [...otherNodes, node];
  }

  /** Event handlers that set `hoveredCell` while an element has the pointer or keyboard focus. */
  getCellHoverHandlers(cell: Cell): Record<string, () => void> {
    return createHoverHandlers((isHovered) => (this.hoveredCell = isHovered ? cell : undefined));
  }

  getNodeHoverHandlers(node: number): Record<string, () => void> {
    return createHoverHandlers((isHovered) => (this.hoveredNode = isHovered ? node : undefined));
  }

  clearHover(): void {
    this.hoveredCell = this.hoveredNode = undefined;
  }

  serializeState(): number[] | undefined {
    return this.nodes.length > 0 ? this.nodes : undefined;
  }

  restoreState(nodes: number[]): void {
    this.nodes = nodes;
  }
}

function createHoverHandlers(
  setHoverState: (isHovered: boolean) => void,
): Record<string, () => void> {
  const onEnter = (): void => setHoverState(true);
  const onLeave = (): void => setHoverState(false);
  return { onpointerenter: onEnter, onpointerleave: onLeave, onfocus: onEnter, onblur: onLeave };
}
