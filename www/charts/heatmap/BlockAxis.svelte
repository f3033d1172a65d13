<!-- Adds a colored, numbered strip along the top and the left of a block matrix. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { getCategoryColor, getContrastingTextColor } from "../palette";

  interface Props {
    /**
     * The start of each block as a fraction of `size`, followed by 1. Undefined hides the strips.
     */
    blockBounds: number[] | undefined;
    size: number;
    children: Snippet;
  }

  const { blockBounds, size, children }: Props = $props();

  const blockLengths = $derived(
    blockBounds?.slice(1).map((end, block) => size * (end - (blockBounds[block] ?? 0))) ?? [],
  );
</script>

<div class="frame">
  {#each blockBounds ? ["top", "left"] : [] as side (side)}
    <div class={side} aria-hidden="true">
      {#each blockLengths as length, block (block)}
        {const color = $derived(getCategoryColor(block))}
        <span
          style:flex="0 0 {length}px"
          style:background={color}
          style:color={getContrastingTextColor(color)}
        >
          {length >= 13 ? block : ""}
        </span>
      {/each}
    </div>
  {/each}
  <div class="square" style:width="{size}px" style:height="{size}px">{@render children()}</div>
</div>

<style>
  .frame {
    display: grid;
    flex: none;
    grid-template: ". top" auto "left square" auto / auto auto;
    width: fit-content;
  }

  .square {
    position: relative;
    grid-area: square;
  }

  .top {
    display: flex;
    grid-area: top;
    height: 14px;
    margin-bottom: 2px;
  }

  .left {
    display: flex;
    flex-direction: column;
    grid-area: left;
    width: 14px;
    margin-right: 2px;
  }

  span {
    display: grid;
    place-content: center;
    overflow: hidden;
    font-size: 10px;
    font-weight: 600;
  }
</style>
