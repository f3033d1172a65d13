import type { Chapter } from "../../../scripts/chapter";

/** A dynamic import for each chapter, sorted by file name. They run when the lesson opens. */
export const CHAPTER_LOADERS = Object.values(
  import.meta.glob<Chapter>("./chapters/*.md", { import: "default" }),
);
