// The entry point of an engine worker, which owns the Wasm objects. It computes only on request, so
// every reply belongs to the run that requested it.

import { loadCore, setMemoryBudget } from "./core";
import * as comparison from "./handlers/comparison";
import * as experiments from "./handlers/experiments";
import * as projections from "./handlers/projections";
import * as run from "./handlers/run";
import { exposeApi } from "./rpc-server";

const engine = {
  setMemoryBudget,
  loadCore,
  ...run,
  ...comparison,
  ...experiments,
  ...projections,
};

export type Engine = typeof engine;

exposeApi(engine);
