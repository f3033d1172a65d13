<!-- The legend of a color encoding. A click on a category selects its nodes. -->
<script lang="ts">
  import { range } from "d3-array";
  import { formatNumber } from "../../charts/format";
  import { type ColorEncoding, SEQUENTIAL_COLORS } from "../../charts/scatter/color-encoding";
  import ShowMore from "../../components/ShowMore.svelte";
  import type { SelectionStore } from "../../stores/selection.svelte";

  const { encoding, selection }: { encoding: ColorEncoding; selection: SelectionStore } = $props();

  const PAGE_SIZE = 16;

  let limit = $state(PAGE_SIZE);

  const { categoryCount = 0, domain, categories } = $derived(encoding);
  const listedCategories = $derived([
    ...range(Math.min(categoryCount, limit)),
    ...(categories.includes(-1) ? [-1] : []),
  ]);

  function selectCategory(category: number): void {
    selection.nodes = [...categories.keys()].filter((node) => categories[node] === category);
  }
</script>

<ul class="plain" aria-label="Colours">
  {#if domain}
    <li class="caption gradient">
      {encoding.label}
      {formatNumber(domain[0] ?? 0)}
      <i style:background="linear-gradient(to right, {SEQUENTIAL_COLORS.join()})"></i>
      {formatNumber(domain[1] ?? 0)}
    </li>
  {/if}
  {#each listedCategories as category (category)}
    <li class="key" style:--color={encoding.getColor(category)}>
      <button
        class="bare clipped"
        title="Select these nodes."
        onclick={() => selectCategory(category)}
      >
        {encoding.getName(category)}
      </button>
    </li>
  {/each}
  {#if categoryCount > limit}<li><ShowMore total={categoryCount} bind:limit /></li>{/if}
</ul>

<style>
  ul,
  .gradient {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 10px;
  }

  ul {
    flex: none;
    max-height: 110px;
    overflow-y: auto;
    scrollbar-width: thin;
  }

  button {
    max-width: 150px;
  }

  i {
    width: 110px;
    height: 7px;
    border-radius: 2px;
  }
</style>
