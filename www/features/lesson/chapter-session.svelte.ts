// One visit to a chapter. Its phases are the question, the run, the result and the exercise.

import type { Chapter } from "../../../scripts/chapter";
import { loadBuiltInGraph } from "../../datasets/built-in";
import type {
  ComparisonController,
  ComparisonState,
  SpeedMode,
} from "../../stores/comparison.svelte";
import type { ChapterProgress, LessonProgress } from "../../stores/lesson-progress.svelte";
import type { SweepStore } from "../../stores/sweep.svelte";
import type { FieldTables, FieldValues, GraphSource } from "../../worker/types";
import { createSeedSweepPlan, getGraphSettings, getRunSettings } from "./chapter-settings";
import {
  prefixBaselinePlaceholders,
  getRunPlaceholders,
  type PlaceholderValues,
} from "./placeholders";

const NO_EDITS: FieldValues = {};

/** Construct during a component's initialization. Its effects are destroyed with the component. */
export class ChapterSession {
  /** The index of the option that the user chose. */
  readonly answer: number | undefined = $derived.by(() => this.progress.answer);
  readonly tracedNode: number = $derived.by(() => this.progress.tracedNode ?? 0);
  /** The placeholder values at the end of the chapter's unedited run. Edits do not change them. */
  result = $state.raw<PlaceholderValues>();
  /** The placeholder values that a diagram computed, with the `step` that they belong to. */
  diagramValues = $state.raw<PlaceholderValues>({});
  /** The user's edits. Those of an earlier visit apply only after `result` is set. */
  edits: FieldValues = $derived.by(() => (this.result && this.progress.edits) ?? NO_EDITS);

  /** The placeholder values at the end of the run that precedes `chapter.reveal`. */
  private valuesBeforeReveal = $state.raw<PlaceholderValues>();
  private source = $state.raw<GraphSource>();
  /**
   * Whether the question was answered before this visit. The run is then repeated at full speed.
   */
  private readonly isRevisit: boolean;

  /** Whether the settings in `chapter.reveal` are in effect. */
  readonly isRevealed: boolean = $derived.by(
    () => this.answer !== undefined && (!!this.valuesBeforeReveal || !this.chapter.reveal),
  );
  readonly runSettings: FieldValues[] = $derived.by(() =>
    getRunSettings(this.fields, this.chapter, {
      ...(this.isRevealed && this.chapter.reveal),
      ...this.edits,
    }),
  );
  /** Undefined while `comparison` still contains the runs of another graph. */
  readonly comparisonState: ComparisonState | undefined = $derived.by(() =>
    this.comparison.state?.source === this.source ? this.comparison.state : undefined,
  );
  readonly placeholders: PlaceholderValues = $derived.by(() => ({
    ...(this.comparisonState &&
      getRunPlaceholders(
        this.comparisonState,
        this.sweep.snapshot?.points,
        this.comparison.replayFrame,
      )),
    ...this.valuesBeforeReveal,
    ...this.diagramValues,
  }));

  constructor(
    readonly chapter: Chapter,
    readonly comparison: ComparisonController,
    private readonly sweep: SweepStore,
    private readonly fields: FieldTables,
    upload: GraphSource | undefined,
    private readonly lessonProgress: LessonProgress,
    private readonly onEditAccepted: () => void,
  ) {
    this.isRevisit = this.answer !== undefined;
    // A string compares by value, so edits to other settings do not reload the graph.
    const graphSettingsJson = $derived(JSON.stringify(getGraphSettings(chapter, this.edits)));
    $effect(() => {
      const graphSettings = JSON.parse(graphSettingsJson) as FieldValues;
      if (!this.hasRuns) return;
      comparison.enqueueTask(async () => {
        // Sources compare by identity. The copy prevents reusing the runs of an earlier visit.
        this.source = { ...(upload ?? (await loadBuiltInGraph(graphSettings))) };
      });
    });
    $effect(() => {
      const { source, runSettings, edits } = this;
      // Restart on each edit, so that the text's claims are true regardless of earlier edits.
      const restartsOnChange = Object.keys(edits).length > 0;
      const isPlaybackDisabled = chapter.picture === "trace";
      if (!source) return;
      comparison.requestRuns({ source, runSettings, restartsOnChange, isPlaybackDisabled });
    });
    const speedMode = $derived(this.speedMode);
    $effect(() => comparison.setSpeedMode(speedMode));
    $effect(() => this.startSeedSweep());
    $effect(() => this.recordResult());
  }

  get hasRuns(): boolean {
    return this.chapter.lanes.length > 0;
  }

  updateProgress(changes: ChapterProgress): void {
    this.lessonProgress.updateChapter(this.chapter.title, changes);
  }

  /** Validates and applies `edits`. If any value is invalid, none is applied. */
  applyEdits(edits: FieldValues): void {
    this.comparison.enqueueRequest(async (engine) => {
      const validatedEdits: FieldValues = {};
      try {
        for (const [key, text] of Object.entries<string>(edits)) {
          const fieldName = key.split(".").at(-1) ?? key;
          validatedEdits[key] = await engine.validateSetting(fieldName, text);
        }
      } catch (error) {
        // Replacing the object resets the controls to the accepted values.
        this.edits = { ...this.edits };
        throw error;
      }
      this.updateProgress({ edits: { ...this.edits, ...validatedEdits } });
      this.onEditAccepted();
    });
  }

  private get progress(): ChapterProgress {
    return this.lessonProgress.getChapter(this.chapter.title);
  }

  private get speedMode(): SpeedMode {
    if (!this.comparisonState) return "suspended";
    if (this.isRevisit && !this.result) return "full";
    if (this.answer === undefined) return this.chapter.reveal ? "watch" : "suspended";
    // If the user answered before the run that precedes the reveal ended, finish it at full speed.
    return this.isRevealed ? "watch" : "full";
  }

  private startSeedSweep(): void {
    const { source, chapter } = this;
    if (!source || !chapter.seeds) return;
    const runSettings = getRunSettings(this.fields, chapter, {});
    const plan = createSeedSweepPlan(runSettings, chapter.seeds);
    queueMicrotask(
      () => void this.sweep.startSweep({ source, settings: runSettings[0] ?? {} }, plan),
    );
  }

  /** Sets `valuesBeforeReveal` and `result`, once each, when the corresponding run has finished. */
  private recordResult(): void {
    const { comparisonState: state, chapter, placeholders, isRevealed } = this;
    const hasCurrentSettings =
      JSON.stringify(state?.runSettings) === JSON.stringify(this.runSettings);
    const hasFinished = !this.hasRuns || (hasCurrentSettings && state?.snapshot.finished);
    const isSweepDone = !chapter.seeds || this.sweep.snapshot?.progress === 1;
    const isDiagramCurrent = placeholders.step === (state?.snapshot.frame.step ?? 0);
    if (hasFinished) this.valuesBeforeReveal ??= prefixBaselinePlaceholders(placeholders);
    if (hasFinished && isRevealed && isSweepDone && isDiagramCurrent) this.result ??= placeholders;
  }
}
