import type { AppStores } from "../stores/app-stores";
import type { GraphView, RunSnapshot } from "../worker/types";

/** The props that the workbench passes to the root component of each tab. */
export interface TabProps {
  stores: AppStores;
  graph: GraphView;
  snapshot: RunSnapshot;
}
