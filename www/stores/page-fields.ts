// The table of all settings: the core's fields, and the page's own choices.

import { SAMPLES } from "../datasets/samples";
import type { Choice, Field, FieldTables, FieldValues } from "../worker/types";

export interface PageFields extends FieldTables {
  /** The keys are URL keys. */
  page: Record<
    "graph" | "pace" | "view" | "chart" | "chapter" | "projection" | "colour" | "part",
    Field
  >;
}

/** The routes that the URL can select. The stores do not import the routes' components. */
export interface RouteChoices {
  views: Choice[];
  chapterCount: number;
}

/** The URL keys whose values are lists, with their defaults. */
const LIST_DEFAULTS = { lanes: "prior:normal;prior:flat;prior:jeffreys", hide: "" };

const SPEEDS = [
  { name: "watch", label: "Slow if small", help: "A small graph's run takes about 5 seconds." },
  { name: "full", label: "Full speed", help: "Every graph trains as fast as it can." },
];

export const CHARTS = [
  { name: "curves", label: "Curves", help: "Each run's figures, step by step." },
  { name: "sweep", label: "Sweep β", help: "Each prior at rising β, over several seeds." },
  { name: "graphs", label: "New graphs", help: "Graphs drawn from each posterior and prior." },
];

export const PROJECTIONS = [
  { name: "pca", label: "PCA", help: "Keeps distances, and follows the run." },
  { name: "tsne", label: "t-SNE", help: "Keeps neighbours, but not distances or sizes." },
  { name: "umap", label: "UMAP", help: "Keeps neighbours, and a little more of the whole." },
];

/**
 * The values of the color setting. Imported columns are excluded, as the URL must not name them.
 */
const COLOR_MODES = ["auto", "label", "block", "degree", "uncertainty"];

/** Returns a field that accepts one of `choices`, and defaults to the first. */
function createChoiceField(name: string, choices: Choice[], label = "", help = ""): Field {
  return {
    name,
    label,
    help,
    default: choices[0]?.name ?? "",
    accepts: { kind: "choice", choices },
  };
}

/** Returns the field's choices, or an empty array if it is not a choice field. */
export function getChoices({ accepts }: Field): Choice[] {
  return accepts.kind === "choice" ? accepts.choices : [];
}

export function createPageFields(
  coreFields: FieldTables,
  { views, chapterCount }: RouteChoices,
): PageFields {
  const { planted, datasets, experiments } = coreFields;
  const datasetChoices = datasets.map(({ name, label, bytes }) => ({
    name,
    label,
    help: `Papers and their citations (Sen et al., 2008). ${(bytes / 1e6).toFixed(1)} MB, downloaded once.`,
  }));
  // The core's `graph` field lists the planted patterns. The page adds the other built-in graphs.
  const isGraphField = (field: Field): boolean => field.name === "graph";
  const patterns = planted.filter(isGraphField).flatMap(getChoices);
  const graphs = [...patterns, ...SAMPLES, ...datasetChoices];
  const chapters = Array.from({ length: chapterCount }, (_, index) => ({
    name: `${index + 1}`,
    label: "",
    help: "",
  }));
  const colorModes = COLOR_MODES.map((name) => ({ name, label: name, help: "" }));
  const speedHelp = "A small graph trains in a blink, so it is slowed down to be seen.";
  return {
    ...coreFields,
    planted: planted.filter((field) => !isGraphField(field)),
    page: {
      graph: createChoiceField("graph", graphs, "Graph", "A built-in graph."),
      pace: createChoiceField("pace", SPEEDS, "Pace", speedHelp),
      view: createChoiceField("view", views),
      chart: createChoiceField("chart", CHARTS),
      chapter: createChoiceField("chapter", chapters),
      projection: createChoiceField("projection", PROJECTIONS),
      colour: createChoiceField("colour", colorModes),
      part: createChoiceField("part", experiments),
    },
  };
}

export function listFields({ run, planted, classification, page }: PageFields): Field[] {
  return [...run, ...planted, ...classification, ...Object.values(page)];
}

export function getFieldDefaults(fields: PageFields): FieldValues {
  return { ...pickFieldValues(listFields(fields), {}), ...LIST_DEFAULTS, data: fields.data_url };
}

/** Returns exactly the entries of `fields`, with the default for each that `values` lacks. */
export function pickFieldValues(fields: Field[], values: FieldValues): FieldValues {
  return Object.fromEntries(
    fields.map((field) => [field.name, values[field.name] ?? field.default]),
  );
}
