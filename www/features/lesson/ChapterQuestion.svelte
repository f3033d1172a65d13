<!-- The multiple-choice question that must be answered before the result is shown. -->
<script lang="ts">
  import type { Chapter } from "../../../scripts/chapter";
  import ChapterText from "./ChapterText.svelte";
  import type { PlaceholderValues } from "./placeholders";

  interface Props {
    chapter: Chapter;
    placeholders: PlaceholderValues;
    answer: number | undefined;
    /** Whether to reveal the correct option. */
    isGraded: boolean;
    onanswer: (optionIndex: number) => void;
    onclear: () => void;
  }

  const { chapter, placeholders, answer, isGraded, onanswer, onclear }: Props = $props();
</script>

<section aria-label="Question">
  <ChapterText html={chapter.question} {placeholders} />
  {#each chapter.options as { text, right: isCorrect }, index (index)}
    <button
      class={{
        correct: isGraded && isCorrect,
        incorrect: isGraded && !isCorrect && answer === index,
      }}
      aria-pressed={answer === index}
      disabled={answer !== undefined}
      onclick={() => onanswer(index)}
    >
      <span>
        {isGraded && isCorrect ? "✓" : isGraded && answer === index ? "✗" : "ABCDEF"[index]}
      </span>
      <ChapterText html="<p>{text}</p>" {placeholders} />
    </button>
  {/each}
</section>
{#if isGraded}
  <button class="link" title="Clear your answer, and start the chapter again." onclick={onclear}>
    Answer again
  </button>
{/if}

<style>
  section {
    display: grid;
    gap: 5px;
    padding-top: 10px;
    border-top: 1px solid var(--border);
    font-weight: 600;
  }

  .link {
    justify-self: end;
    margin-block: -8px -14px;
  }

  section button {
    display: grid;
    grid-template-columns: 1.5em minmax(0, 1fr);
    padding: 5px 10px;
    border: 1px solid var(--border-strong);
    border-radius: 7px;
    background: var(--background);
    font-weight: 400;
    text-align: left;
  }

  span {
    color: var(--text-muted);
    font-weight: 600;
  }

  section button:enabled:hover,
  section button[aria-pressed="true"] {
    border-color: var(--accent);
    background: var(--background-highlight);
    opacity: 1;
  }

  section button.correct:disabled {
    border-color: #00795a;
    background: light-dark(#e6f5ef, #14352c);
    opacity: 1;
  }

  section button.incorrect:disabled {
    border-color: var(--danger);
    background: var(--background-danger);
  }
</style>
