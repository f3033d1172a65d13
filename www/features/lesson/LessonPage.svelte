<!-- The lesson: the chapter navigation and the open chapter. -->
<script module lang="ts">
  import "katex/dist/katex.min.css";
  import { CHAPTER_LOADERS } from "./chapter-loaders";

  const chaptersPromise = Promise.all(CHAPTER_LOADERS.map((load) => load()));
</script>

<script lang="ts">
  import { untrack } from "svelte";
  import type { AppStores } from "../../stores/app-stores";
  import type { PageFields } from "../../stores/page-fields";
  import ChapterView from "./ChapterView.svelte";

  const { stores, fields }: { stores: AppStores; fields: PageFields } = $props();

  const chapterNumber = $derived(Number(stores.settings.values.chapter));
  const openChapter = (number: number): void => stores.editor.setValue("chapter", String(number));

  let restartCount = $state(0);

  function restartChapter(title: string): void {
    stores.lessonProgress.clearChapter(title);
    restartCount++;
  }

  // Dropping a file in any chapter opens the chapter that uses the user's graph (`yours`).
  let previousUpload = untrack(() => stores.dataset.upload);
  $effect(() => {
    if (previousUpload === stores.dataset.upload) return;
    previousUpload = stores.dataset.upload;
    void chaptersPromise.then((chapters) =>
      openChapter(1 + chapters.findIndex(({ yours }) => yours) || chapterNumber),
    );
  });
  $effect(() => () => stores.lessonComparison.setSpeedMode("suspended"));
</script>

{#await chaptersPromise then chapters}
  {const chapter = $derived(chapters[chapterNumber - 1])}
  {const chapterUpload = $derived(chapter?.yours ? stores.dataset.upload : undefined)}
  {#if !stores.settings.isHidden("chapters")}
    <nav aria-label="Chapters">
      {#each chapters as { title }, index (index)}
        <button
          {title}
          aria-current={index + 1 === chapterNumber}
          onclick={() => openChapter(index + 1)}
        >
          <b>{index + 1}</b>
          <span class="clipped">{title}</span>
        </button>
      {/each}
    </nav>
  {/if}
  {#key `${chapterNumber} ${restartCount}`}{#key chapterUpload}
      {#if chapter}
        <ChapterView
          {stores}
          {fields}
          {chapter}
          upload={chapterUpload}
          onrestart={() => restartChapter(chapter.title)}
        >
          {#if chapterNumber < chapters.length && !stores.settings.isHidden("chapters")}
            <button
              class="primary"
              title="Go on to the next chapter."
              onclick={() => openChapter(chapterNumber + 1)}
            >
              Next: {chapters[chapterNumber]?.title}
            </button>
          {/if}
        </ChapterView>
      {/if}
    {/key}{/key}
{/await}

<style>
  nav {
    display: flex;
    padding: 0 calc(var(--gutter) - 8px);
    border-bottom: 1px solid var(--border);
    background: var(--background-subtle);
  }

  nav button {
    display: flex;
    flex: 1 1 auto;
    align-items: center;
    gap: 7px;
    min-width: 36px;
    padding: 8px;
    border: 0;
    background: none;
    color: var(--text-muted);
  }

  b {
    display: grid;
    flex: none;
    place-content: center;
    width: 21px;
    height: 21px;
    border-radius: 50%;
    background: var(--border);
    font-size: 11px;
  }

  nav :is(button:hover, [aria-current="true"]) {
    color: var(--text);
  }

  [aria-current="true"] b {
    background: var(--accent);
    color: var(--background);
  }

  @media (max-width: 760px) {
    nav button:not([aria-current="true"]) {
      flex-grow: 0;
      min-width: 29px;
      padding-inline: 4px;

      span {
        display: none;
      }
    }
  }
</style>
