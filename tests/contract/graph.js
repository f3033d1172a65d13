// The input of the contract tests.

import { join } from "node:path";
import { projectRoot } from "../../scripts/shell";

export const FIXTURE_DIRECTORY = join(projectRoot, "tests/fixtures/recorded-runs");

/** A random graph of 24 nodes in two classes, with edge weights and three features. */
export const GRAPH_PATHS = ["edges.csv", "nodes.csv"].map((name) => join(FIXTURE_DIRECTORY, name));
