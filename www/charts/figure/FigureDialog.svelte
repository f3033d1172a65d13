<!-- Shows a snapshot of a chart as a print figure and as a table, and downloads it. -->
<script lang="ts">
  import Dialog from "../../components/Dialog.svelte";
  import DownloadButton from "../../components/DownloadButton.svelte";
  import { getErrorMessage } from "../../worker/errors";
  import { formatNumber } from "../format";
  import type { Figure, FigureRow } from "./figure";

  const { name, figure, onclose }: { name: string; figure: Figure; onclose: () => void } = $props();

  const PAGE_SIZE = 500;
  const renderer = import("./render");

  let limit = $state(PAGE_SIZE);

  const fileStem = $derived(name.toLowerCase().replace("π", "pi").replace(/\W+/g, "-"));
  const columns = $derived(Object.entries(figure.labels) as [keyof FigureRow, string][]);
  const svgPromise = $derived(renderer.then(({ renderSvg }) => renderSvg(figure)));
  const formatCell = (value: FigureRow[keyof FigureRow]): string =>
    typeof value === "number" && !Number.isInteger(value)
      ? formatNumber(value, 4)
      : String(value ?? "");
</script>

<Dialog title={name.replace(/^./, (first) => first.toUpperCase())} {onclose} --width="860px">
  <div class="halves">
    <div class="panel">
      {#await svgPromise}
        <progress aria-label="Drawing"></progress>
      {:then text}
        <img src="data:image/svg+xml,{encodeURIComponent(text)}" alt="The figure, as it is saved" />
        <p class="heading">
          <span class="caption">{figure.note}</span>
          <DownloadButton name="{fileStem}.svg" createContent={() => text} label="Save as SVG" />
          <DownloadButton
            name="{fileStem}.png"
            createContent={async () => (await renderer).renderPng(figure)}
            label="Save as PNG"
          />
        </p>
      {:catch error}
        <p role="alert">The figure could not be drawn: {getErrorMessage(error)}</p>
      {/await}
    </div>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="rows" role="region" aria-label="The figure's numbers" tabindex="0">
      <table class="data">
        <thead>
          <tr>
            {#each columns as [key, label] (key)}<th scope="col">{label}</th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each figure.rows.slice(0, limit) as row, index (index)}
            <tr>
              {#each columns as [key] (key)}<td>{formatCell(row[key])}</td>{/each}
            </tr>
          {/each}
        </tbody>
      </table>
      {#if limit < figure.rows.length}
        <button class="link" onclick={() => (limit += PAGE_SIZE)}>
          More of the {figure.rows.length} rows
        </button>
      {/if}
    </div>
  </div>
</Dialog>

<style>
  .halves {
    display: flex;
    flex-wrap: wrap;
    gap: 20px;
  }

  .panel {
    flex: 3 1 400px;
  }

  img {
    max-height: 380px;
    border-radius: 6px;
    background: white;
    object-fit: contain;
  }

  span {
    margin-right: auto;
  }

  .rows {
    flex: 2 1 240px;
    max-height: 410px;
    overflow: auto;
  }
</style>
