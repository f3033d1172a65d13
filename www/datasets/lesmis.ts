import text from "vega-data/miserables.json?raw";
import { createGmlFile } from "./gml";

const { nodes, links } = JSON.parse(text) as {
  nodes: { name: string; group: number }[];
  links: { source: number; target: number }[];
};

export const file = createGmlFile(
  "lesmis.gml",
  nodes.map(({ name, group }) => ({ label: name, group: String(group) })),
  links.map(({ source, target }) => [source, target]),
);
