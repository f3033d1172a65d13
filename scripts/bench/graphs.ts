// Writes seeded random graphs of any size, with eight planted communities.

import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "d3-array";
import { randomLcg } from "d3-random";

const GROUP_COUNT = 8;
/** The probability that an edge's target is sampled from its source's group. */
const WITHIN_GROUP_PROBABILITY = 0.8;
const EDGES_PER_WRITE = 100_000;

/**
 * Writes an edge list and a node table of classes, unless they exist, and returns their paths.
 * A node's group is its index modulo 8, so a group's nodes are not contiguous. With `skew` above 1,
 * the nodes with the lowest indices are hubs.
 */
export function writePlantedGraph(
  directory: string,
  nodeCount: number,
  edgeCount: number,
  skew = 1,
): [string, string] {
  const stem = join(directory, `${nodeCount}-${edgeCount}-${skew}`);
  const edgeListPath = `${stem}.txt`;
  const nodeTablePath = `${stem}-nodes.csv`;
  if (existsSync(edgeListPath)) return [edgeListPath, nodeTablePath];
  const random = randomLcg(nodeCount + edgeCount);
  const sampleNode = (group: number): number =>
    GROUP_COUNT * Math.floor((random() ** skew * nodeCount) / GROUP_COUNT) + group;
  const sampleGroup = (): number => Math.floor(random() * GROUP_COUNT);
  const sampleEdgeLine = (): string => {
    const group = sampleGroup();
    const source = sampleNode(group);
    const target = sampleNode(random() < WITHIN_GROUP_PROBABILITY ? group : sampleGroup());
    return `${source} ${target}\n`;
  };
  for (let remaining = edgeCount; remaining > 0; remaining -= EDGES_PER_WRITE) {
    appendFileSync(
      edgeListPath,
      range(Math.min(remaining, EDGES_PER_WRITE)).map(sampleEdgeLine).join(""),
    );
  }
  const rows = range(nodeCount).map((node) => `${node},c${node % GROUP_COUNT}\n`);
  writeFileSync(nodeTablePath, `id,class\n${rows.join("")}`);
  return [edgeListPath, nodeTablePath];
}
