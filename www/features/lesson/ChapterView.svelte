<!-- One chapter: its text, beside the charts of its runs. -->
<script lang="ts">
  import { type Snippet, untrack } from "svelte";
  import type { Chapter } from "../../../scripts/chapter";
  import type { AppStores } from "../../stores/app-stores";
  import type { PageFields } from "../../stores/page-fields";
  import { SweepStore } from "../../stores/sweep.svelte";
  import type { GraphSource } from "../../worker/types";
  import { ChapterSession } from "./chapter-session.svelte";
  import ChapterCharts from "./ChapterCharts.svelte";
  import ChapterControls from "./ChapterControls.svelte";
  import ChapterQuestion from "./ChapterQuestion.svelte";
  import ChapterText from "./ChapterText.svelte";

  interface Props {
    stores: AppStores;
    fields: PageFields;
    chapter: Chapter;
    upload: GraphSource | undefined;
    onrestart: () => void;
    /** The button that opens the next chapter. */
    children: Snippet;
  }

  const { stores, fields, chapter, upload, onrestart, children }: Props = $props();

  const sweep = new SweepStore((error) => stores.errors.reportError(error));
  const session = untrack(
    () =>
      new ChapterSession(
        chapter,
        stores.lessonComparison,
        sweep,
        fields,
        upload,
        stores.lessonProgress,
        () => stores.errors.dismissError(),
      ),
  );
  const { answer, result, placeholders } = $derived(session);
  const hasText = $derived(!stores.settings.isHidden("text"));

  $effect(() => () => sweep.cancelSweep());

  function scrollIntoView(element: HTMLElement): void {
    element.scrollIntoView({ behavior: "smooth", block: "start" });
  }
</script>

<main class={{ "without-text": !hasText }}>
  <article>
    <h2>{chapter.title}</h2>
    {#if hasText}<ChapterText html={chapter.opening} placeholders={result ?? placeholders} />{/if}
    <ChapterQuestion
      {chapter}
      placeholders={result ?? placeholders}
      {answer}
      onanswer={(answer) => session.updateProgress({ answer })}
      onclear={onrestart}
      isGraded={result !== undefined}
    />
    {#if result && answer !== undefined}
      <section aria-label="Result" {@attach scrollIntoView}>
        <h3>{chapter.options[answer]?.right ? "Yes" : "Not quite"}</h3>
        {#if hasText}<ChapterText html={chapter.result} placeholders={result} />{/if}
      </section>
      <section class="exercise" aria-label="Try">
        <h3>Try</h3>
        <ChapterText
          html={chapter.exercise}
          {placeholders}
          isLive
          onset={(edits) => session.applyEdits(edits)}
        />
        <ChapterControls {session} {fields} isHidden={(name) => stores.settings.isHidden(name)} />
      </section>
    {:else if answer !== undefined}
      <p class="caption" role="status">Watch the models…</p>
    {/if}
    {#if result}{@render children()}{/if}
  </article>
  <ChapterCharts {session} isHidden={(name) => stores.settings.isHidden(name)} />
</main>

<style>
  main {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(400px, 34%) minmax(0, 1fr);
    min-height: 0;
  }

  .without-text {
    grid-template-columns: minmax(300px, 22%) minmax(0, 1fr);
  }

  article {
    display: grid;
    align-content: start;
    gap: 12px;
    padding: 16px var(--gutter) 20px;
    overflow: hidden auto;
    border-right: 1px solid var(--border);
    grid-template-columns: minmax(0, 1fr);
    font-size: clamp(14px, 1vw, 20px);
    font-variant-numeric: normal;
    line-height: 1.5;
    scrollbar-width: thin;
  }

  h2 {
    font-size: 1.55em;
    letter-spacing: -0.02em;
    line-height: 1.2;
  }

  h3 {
    font-size: 1.08em;
    font-weight: 650;
  }

  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    scroll-margin-top: 170px;
  }

  .exercise {
    padding: 10px 14px 12px;
    border-radius: 8px;
    background: var(--background-highlight);
  }

  @media (max-width: 1100px) {
    main {
      display: flex;
      flex-direction: column-reverse;
      justify-content: start;
    }

    section {
      scroll-margin-top: 60dvh;
    }
  }
</style>
