// The page's routes. All but the first are loaded by a dynamic import when they are opened.

import type { Component } from "svelte";
import TrainingTab from "../features/training/TrainingTab.svelte";
import type { TabProps } from "../widgets/tab-props";
import type { Choice } from "../worker/types";

interface Tab extends Choice {
  loadComponent: () => Promise<{
    default: Component<TabProps>;
  }>;
  /** The relative widths of the tab's three grid columns, which follow the graph panel. */
  columns: number[];
}

export const TABS: [Tab, ...Tab[]] = [
  {
    name: "training",
    label: "Training",
    help: "Watch the model learn.",
    loadComponent: async () => ({ default: TrainingTab }),
    columns: [3, 4.4, 3.2],
  },
  {
    name: "explore",
    label: "Explore",
    help: "Find, select and inspect nodes, and try changes.",
    loadComponent: () => import("../features/explore/ExploreTab.svelte"),
    columns: [4, 4, 2.6],
  },
  {
    name: "blocks",
    label: "Blocks",
    help: "What the groups are, and how they relate.",
    loadComponent: () => import("../features/blocks/BlocksTab.svelte"),
    columns: [4.2, 3.9, 2.5],
  },
  {
    name: "links",
    label: "Links",
    help: "Which links are probably missing.",
    loadComponent: () => import("../features/links/LinksTab.svelte"),
    columns: [3.8, 3.6, 3.2],
  },
  {
    name: "labels",
    label: "Labels",
    help: "Predict the nodes' classes, and those that are missing.",
    loadComponent: () => import("../features/labels/LabelsTab.svelte"),
    columns: [3.3, 4.5, 2.8],
  },
  {
    name: "compare",
    label: "Compare",
    help: "Train under several priors at once.",
    loadComponent: () => import("../features/compare/CompareTab.svelte"),
    columns: [1, 1, 1],
  },
];

export const TAB_LOAD_ERROR = "This tab did not load. Reload the page to try again.";

/** Routes that fill the page, without the workbench around them. */
export const PAGES = [
  {
    name: "lesson",
    label: "Lesson",
    help: "What a prior gives and what it costs, in 15 minutes.",
    loadComponent: () => import("../features/lesson/LessonPage.svelte"),
  },
  {
    name: "paper",
    label: "Paper",
    help: "Run the paper's tables and figures again.",
    loadComponent: () => import("../features/paper/PaperPage.svelte"),
  },
];
