<!-- A button in a chart's corner, which opens the chart's `FigureDialog`. -->
<script lang="ts">
  import type { Figure } from "./figure";
  import FigureDialog from "./FigureDialog.svelte";
  import { getSubtitleProvider } from "./subtitle-context";

  const { name, createFigure }: { name: string; createFigure: () => Figure } = $props();

  const getSubtitle = getSubtitleProvider();

  let openFigure = $state.raw<Figure>();
</script>

<button
  aria-label="Table and files of {name}"
  title="See this as a table, or save it as SVG or PNG."
  onclick={() => (openFigure = { subtitle: getSubtitle(), ...createFigure() })}
>
  <svg viewBox="0 0 16 16"><path d="M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10" /></svg>
</button>
{#if openFigure}<FigureDialog
    {name}
    figure={openFigure}
    onclose={() => (openFigure = undefined)}
  />{/if}

<style>
  button {
    position: absolute;
    inset: var(--top, 4px) 4px var(--bottom, auto) auto;
    width: 24px;
    height: 24px;
    padding: 3px;
    border: 1px solid var(--border);
    border-radius: 6px;
    background: var(--background);
    color: var(--text-muted);
  }

  svg {
    display: block;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
  }

  /* On devices that can hover, hide the button until its chart is hovered or it has focus. */
  @media (hover: hover) {
    button {
      opacity: 0;
    }

    button:focus-visible,
    :global(:is(figure, .stage, .square, .bars, .scroll):hover) button,
    :global(:has(> svg):hover) button {
      opacity: 1;
    }
  }
</style>
