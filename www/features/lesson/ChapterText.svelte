<!-- A chapter's HTML, with its placeholders filled in and its `set:` buttons connected. -->
<script lang="ts">
  import type { FieldValues } from "../../worker/types";
  import { type PlaceholderValues, formatPlaceholder } from "./placeholders";

  interface Props {
    html: string;
    placeholders: PlaceholderValues;
    /** Whether the placeholder values update as the runs train. If so, they are highlighted. */
    isLive?: boolean;
    onset?: (edits: FieldValues) => void;
  }

  const { html, placeholders, isLive, onset }: Props = $props();

  function bindMarkup(container: HTMLElement): void {
    for (const output of container.querySelectorAll<HTMLElement>("[data-figure]")) {
      const name = output.dataset.figure ?? "";
      output.textContent = formatPlaceholder(name, placeholders[name]);
    }
    for (const button of container.querySelectorAll<HTMLElement>("[data-set]")) {
      button.onclick = () => onset?.(Object.fromEntries(new URLSearchParams(button.dataset.set)));
    }
  }
</script>

<!-- eslint-disable-next-line svelte/no-at-html-tags -- `html` is compiled from this repository. -->
<div class={{ live: isLive }} {@attach bindMarkup}>{@html html}</div>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6em;
  }

  .live :global(output) {
    padding: 0 3px;
    border-radius: 3px;
    background: light-dark(#fdf3d7, #463a14);
  }

  div :global {
    output {
      font-variant-numeric: tabular-nums;
      font-weight: 600;
      white-space: nowrap;
    }

    strong {
      font-weight: 620;
    }

    ul {
      display: grid;
      gap: 0.3em;
      margin: 0;
      padding-left: 1.2em;
    }

    a {
      color: var(--link);
    }

    button {
      padding: 0 8px;
      border: 1px solid var(--accent);
      border-radius: 6px;
      background: var(--background);
      color: var(--accent);
      font-weight: 550;
    }

    .katex {
      font-size: 1.12em;
    }

    .katex-display {
      margin: 0;
      padding: 2px 0;
      overflow: auto hidden;
    }
  }
</style>
