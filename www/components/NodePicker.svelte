<!-- A search box that lists the nodes whose name or id matches the query. -->
<script lang="ts">
  import type { GraphView } from "../worker/types";
  import { searchNodes } from "./node-search";
  import ShowMore from "./ShowMore.svelte";

  interface Props {
    graph: GraphView;
    label: string;
    /** Returns why `node` cannot be picked, or undefined if it can. */
    getDisabledReason?: (node: number) => string | undefined;
    onpick: (node: number) => void;
  }

  const { graph, label, getDisabledReason, onpick }: Props = $props();

  const PAGE_SIZE = 8;

  let query = $state("");
  let input: HTMLInputElement | undefined;

  const matches = $derived(searchNodes(graph, query));
  // The limit resets whenever the matches change.
  let limit = $derived(matches && PAGE_SIZE);

  function pickNode(node: number | undefined): void {
    if (node === undefined || getDisabledReason?.(node)) return;
    query = "";
    onpick(node);
  }

  /** Returns the id of `node`, unless its name already shows it. */
  function formatId(node: number): string | undefined {
    const id = graph.ids?.[node];
    const name = graph.names[node];
    return id === undefined || id === name || name?.endsWith(`(${id})`) ? undefined : `id ${id}`;
  }

  function handleEscapeKey({ key }: KeyboardEvent): void {
    if (key !== "Escape") return;
    query = "";
    input?.focus();
  }
</script>

<div class="picker" role="presentation" onkeydown={handleEscapeKey}>
  <input
    type="text"
    aria-label={label}
    placeholder={label}
    autocomplete="off"
    bind:this={input}
    bind:value={query}
    onkeydown={(event) => event.key === "Enter" && pickNode(matches[0])}
  />
  {#if query.trim()}
    <div class="matches" {@attach (element) => element.scrollIntoView({ block: "nearest" })}>
      <ul class="plain" aria-label="Matching nodes">
        {#each matches.slice(0, limit) as node (node)}
          {const disabledReason = $derived(getDisabledReason?.(node))}
          <li>
            <button class="match" disabled={!!disabledReason} onclick={() => pickNode(node)}>
              {graph.names[node]}
              <span class="caption">{disabledReason ?? formatId(node)}</span>
            </button>
          </li>
        {:else}
          <li class="match caption">No node has that name or id.</li>
        {/each}
      </ul>
      <ShowMore total={matches.length} bind:limit />
    </div>
  {/if}
</div>

<style>
  .picker {
    position: relative;
    flex: 1;
  }

  .matches {
    position: absolute;
    inset: 34px 0 auto;
    z-index: 3;
    max-height: 300px;
    padding: 4px;
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: 8px;
    background: var(--background);
    box-shadow: 0 6px 20px #1c273326;
  }

  .matches > :global(.link) {
    margin: 4px 6px;
  }

  .match {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: space-between;
    column-gap: 8px;
    width: 100%;
    padding: 4px 6px;
    border: 0;
    border-radius: 4px;
    background: none;
    overflow-wrap: anywhere;
    text-align: left;
  }

  button:disabled {
    color: var(--text-muted);
    opacity: 1;
  }

  button:enabled:hover {
    background: var(--background-subtle);
  }
</style>
