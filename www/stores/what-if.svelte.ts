// The user's hypothetical edits to the open graph, and the attribute that colors its nodes.

import type { Persistent } from "../persistence/sections";
import type { GraphEdits, NewNode } from "../worker/types";

/** The field names are a storage format. */
type StoredWhatIf = Pick<WhatIfStore, "colorAttribute" | "edits">;

const matchesPair = (pair: readonly number[], first: number, second: number): boolean =>
  pair.includes(first) && pair.includes(second);

export class WhatIfStore implements Persistent<StoredWhatIf> {
  /** The key of a column from the user's files. It is private data, so it is not in the URL. */
  colorAttribute = $state<string>();
  edits = $state.raw<GraphEdits>({ toggled: [] });

  get isEdited(): boolean {
    return this.edits.toggled.length > 0 || !!this.edits.newNode;
  }

  isToggled(first: number, second: number): boolean {
    return this.edits.toggled.some((pair) => matchesPair(pair, first, second));
  }

  /** Adds or removes the edge between two nodes, or reverts an earlier toggle of that edge. */
  toggleEdge(first: number, second: number): void {
    const otherPairs = this.edits.toggled.filter((pair) => !matchesPair(pair, first, second));
    const toggled: GraphEdits["toggled"] = this.isToggled(first, second)
      ? otherPairs
      : [...otherPairs, [first, second]];
    this.edits = { ...this.edits, toggled };
  }

  /** Merges `changes` into the new node, or removes that node if `changes` is undefined. */
  setNewNode(changes: Partial<NewNode> | undefined): void {
    const newNode = changes && { links: [], features: [], ...this.edits.newNode, ...changes };
    this.edits = { ...this.edits, newNode };
  }

  clearEdits(): void {
    this.edits = { toggled: [] };
  }

  serializeState(): StoredWhatIf | undefined {
    const { colorAttribute, edits } = this;
    return colorAttribute !== undefined || this.isEdited ? { colorAttribute, edits } : undefined;
  }

  restoreState({ colorAttribute, edits }: StoredWhatIf): void {
    this.colorAttribute = colorAttribute;
    this.edits = edits;
  }
}
