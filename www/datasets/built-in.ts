import type { FieldValues, GraphSource } from "../worker/types";
import { readGraphFiles } from "./import-files";
import { SAMPLES } from "./samples";

/**
 * Loads the sample that `values.graph` names, or else a planted graph with `values` as its fields.
 */
export async function loadBuiltInGraph(values: FieldValues): Promise<GraphSource> {
  const sample = SAMPLES.find(({ name }) => name === values.graph);
  if (sample) return readGraphFiles([(await sample.loadModule()).file]);
  return { kind: "planted", values };
}
