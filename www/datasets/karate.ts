import { UndirectedGraph } from "graphology";
import karateClub from "graphology-generators/social/karate-club.js";
import { createGmlFile } from "./gml";

const graph = karateClub(UndirectedGraph);

export const file = createGmlFile(
  "karate.gml",
  graph.mapNodes((id, { club }) => ({ label: `Member ${Number(id) + 1}`, group: String(club) })),
  graph.mapEdges((_key, _attributes, source, target) => [Number(source), Number(target)]),
);
