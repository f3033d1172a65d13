// The open graph, as the input from which any worker can load it.

import type { Upload } from "../datasets/import-files";
import type { GraphSource } from "../worker/types";

export class DatasetStore {
  /** Compared by identity: results are valid for as long as `source` is the same object. */
  source = $state.raw<GraphSource>();
  /** The same object as `source`, if the graph is from the user's files. */
  upload = $state.raw<Upload>();
  /** The name of the published dataset that the graph matches, whether downloaded or dropped. */
  publishedName = $state<string>();

  get isPlanted(): boolean {
    return this.source?.kind === "planted";
  }

  setSource(source: GraphSource, upload: Upload | undefined): void {
    this.source = source;
    this.upload = upload;
    this.publishedName = undefined;
  }
}
