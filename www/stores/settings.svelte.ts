// The current settings, which the URL hash mirrors. Controls change them through `SettingsEditor`.

import type { Field, FieldValues } from "../worker/types";
import type { DatasetStore } from "./dataset.svelte";
import { getChoices, type PageFields, pickFieldValues } from "./page-fields";
import type { UrlState } from "./url-state";

export const CORE_LOAD_ERROR =
  "The core did not load. It needs a browser with WebAssembly SIMD. Reload the page to try again.";

export class SettingsStore {
  /** Undefined until the core has loaded. */
  fields = $state.raw<PageFields>();
  /** The value of each setting, by name. Every value has been validated. */
  values = $state.raw<FieldValues>({});
  /** A model other than the predictor that the user has chosen to rank links with. Not in the URL. */
  linkModelOverride = $state<string>();

  constructor(
    private readonly dataset: DatasetStore,
    private readonly url: UrlState,
    private readonly onCommit: () => void,
  ) {}

  /** Returns `fields`, or throws if the core has not loaded. */
  requireFields(): PageFields {
    if (!this.fields) throw new Error(CORE_LOAD_ERROR);
    return this.fields;
  }

  /** Whether the URL key `hide` lists the page region or setting `name`. */
  isHidden(name: string): boolean {
    return this.values.hide?.split(",").includes(name) ?? false;
  }

  /** The entries of `values` that configure a run. */
  pickRunSettings(values: FieldValues): FieldValues {
    return pickFieldValues(this.requireFields().run, values);
  }

  /** The fields that define a built-in graph. */
  listGraphFields(): Field[] {
    const { page, planted } = this.requireFields();
    return [page.graph, ...planted];
  }

  /** The file names of a stored workspace on the user's graph, or the label of a built-in graph. */
  getGraphTitle({ title, isOwn }: { title: string; isOwn: boolean }): string {
    const graphs = this.fields && !isOwn ? getChoices(this.fields.page.graph) : [];
    return graphs.find(({ name }) => name === title)?.label ?? title;
  }

  /** Call once the run and the dataset match `values`. */
  commitValues(values: FieldValues): void {
    const fields = this.requireFields();
    const { upload, isPlanted } = this.dataset;
    const builtInFields = isPlanted ? this.listGraphFields() : [fields.page.graph];
    this.onCommit();
    this.values = values;
    this.url.writeHash({ fields, graphFields: upload ? [] : builtInFields, values });
  }

  /** Replaces `values` by a copy, which resets any control that displays a rejected input. */
  revertControls(): void {
    this.values = { ...this.values };
  }
}
