// Colors the nodes by the node table column that the user selected.

import { range } from "d3-array";
import { untrack } from "svelte";
import {
  type ColorEncoding,
  createCategoricalEncoding,
  createSequentialEncoding,
} from "../../charts/scatter/color-encoding";
import type { AppStores } from "../../stores/app-stores";
import { ThrottledQuery } from "../../stores/throttled-query.svelte";

export interface NodeColors {
  /** The key of the column that is encoded. */
  readonly key: string;
  readonly encoding: ColorEncoding;
}

/** Call while a component initializes: the query ends when that component is destroyed. */
export function createNodeColors(getStores: () => AppStores): NodeColors {
  const { run, whatIf } = $derived(getStores());
  const { values } = $derived(getStores().settings);
  const { graph, snapshot } = $derived(run);
  const defaultKey = $derived(
    graph?.classes.length && (!snapshot?.blocks || values.view === "labels") ? "label" : "block",
  );
  const requestedKey = $derived(whatIf.colorAttribute ?? values.colour);
  const key = $derived(
    snapshot?.columns.find((column) => column.key === requestedKey)?.key ?? defaultKey,
  );

  const columnQuery = new ThrottledQuery(
    () => run,
    () => {
      const queryKey = key;
      // Labels are part of the graph, and blocks are part of every snapshot.
      if (queryKey === "label" || queryKey === "block") return undefined;
      return async (engine) => ({ queryKey, column: await engine.getColumn(queryKey) });
    },
  );
  const columnEncoding = $derived.by(() => {
    if (!columnQuery.value) return undefined;
    const { queryKey, column } = columnQuery.value;
    const header = untrack(() => snapshot?.columns.find((header) => header.key === queryKey));
    const label = header?.label ?? queryKey;
    if (!column.classes) {
      return createSequentialEncoding(label, column.values, queryKey === "degree");
    }
    const categories = Int32Array.from(column.values, (value) =>
      Number.isNaN(value) ? -1 : value,
    );
    return createCategoricalEncoding(label, categories, column.classes);
  });
  const encoding = $derived.by(() => {
    if (key === "label" && graph) {
      return createCategoricalEncoding(key, graph.labels, graph.classes);
    }
    if (columnEncoding) return columnEncoding;
    const blockNames = range(Math.sqrt(snapshot?.pi.length ?? 0)).map(String);
    const nodeBlocks = snapshot?.nodeBlocks ?? new Uint32Array();
    return createCategoricalEncoding("block", nodeBlocks, blockNames);
  });
  return {
    get key() {
      return key;
    },
    get encoding() {
      return encoding;
    },
  };
}
