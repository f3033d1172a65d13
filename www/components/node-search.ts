// Node search by name or id. `src/graph/lookup.rs` normalizes command-line arguments the same way.

import type { GraphView } from "../worker/types";

type NodeLabels = Pick<GraphView, "names" | "ids">;

/** Lowercase letters that have no Unicode decomposition, and their search equivalents. */
const LETTER_REPLACEMENTS: Partial<Record<string, string>> = {
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ς: "σ",
};

const searchIndexes = new WeakMap<NodeLabels, NodeLabels>();

/** Removes letter case and diacritics (U+0300 to U+036F). The marks of other scripts are kept. */
function normalizeText(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/./gu, (letter) => LETTER_REPLACEMENTS[letter] ?? letter);
}

function getSearchIndex(graph: NodeLabels): NodeLabels {
  const index = searchIndexes.get(graph) ?? {
    names: graph.names.map(normalizeText),
    ids: graph.ids?.map(normalizeText),
  };
  searchIndexes.set(graph, index);
  return index;
}

/**
 * Returns every node whose name or id contains `query`, ignoring case and diacritics. The order is:
 * exact matches, normalized matches, first-word matches, prefix matches, then the rest.
 */
export function searchNodes(graph: NodeLabels, query: string): number[] {
  const text = query.trim();
  const key = normalizeText(text);
  if (!key) return [];
  const { names, ids } = getSearchIndex(graph);
  const firstWord = `${key} `;
  const matchesByRank: number[][] = [[], [], [], [], []];
  names.forEach((name, node) => {
    const id = ids?.[node];
    if (!name.includes(key) && !id?.includes(key)) return;
    const rank = [
      graph.names[node] === text || graph.ids?.[node] === text,
      name === key || id === key,
      name.startsWith(firstWord),
      name.startsWith(key),
      true,
    ].indexOf(true);
    matchesByRank[rank]?.push(node);
  });
  return matchesByRank.flat();
}
