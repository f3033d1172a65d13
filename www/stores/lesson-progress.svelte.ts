// The user's answers and setting edits in each chapter of the lesson.

import type { Persistent } from "../persistence/sections";
import type { FieldValues } from "../worker/types";

export interface ChapterProgress {
  /** The index of the chosen option. */
  answer?: number;
  /** The settings changed under "Try". */
  edits?: FieldValues;
  /** The index of the node that the chapter's diagram traces. */
  tracedNode?: number;
}

/** Keyed by chapter title, which survives a reordering of the chapters. */
type LessonState = Partial<Record<string, ChapterProgress>>;

export class LessonProgress implements Persistent<LessonState> {
  private chapters = $state.raw<LessonState>({});

  getChapter(title: string): ChapterProgress {
    return this.chapters[title] ?? {};
  }

  updateChapter(title: string, changes: ChapterProgress): void {
    this.chapters = { ...this.chapters, [title]: { ...this.chapters[title], ...changes } };
  }

  clearChapter(title: string): void {
    this.chapters = { ...this.chapters, [title]: undefined };
  }

  serializeState(): LessonState | undefined {
    return Object.values(this.chapters).some(Boolean) ? this.chapters : undefined;
  }

  /** Progress is independent of the graph, so the progress in memory takes precedence. */
  restoreState(state: LessonState): void {
    this.chapters = { ...state, ...this.chapters };
  }
}
