<!-- Edits the links and features of a hypothetical new node. -->
<script lang="ts">
  import { formatCount } from "../../charts/format";
  import NodePicker from "../../components/NodePicker.svelte";
  import ShowMore from "../../components/ShowMore.svelte";
  import type { AppStores } from "../../stores/app-stores";
  import type { GraphView, NewNode } from "../../worker/types";

  const { stores, graph, newNode }: { stores: AppStores; graph: GraphView; newNode: NewNode } =
    $props();

  const MAX_SUGGESTIONS = 2000;

  let featureName = $state("");
  let valueText = $state("1");
  let linkLimit = $state(12);
  let invalidValueText = $state<string>();

  const { whatIf, run } = $derived(stores);
  const { links, featureSource, features } = $derived(newNode);
  const featureNamesPromise = $derived(run.queryEngine((engine) => engine.getFeatureNames()));
  const updateNewNode = (changes: Partial<NewNode>): void => whatIf.setNewNode(changes);
  const omitFeature = (omittedName: string): NewNode["features"] =>
    features.filter(([other]) => other !== omittedName);

  /** Filters `names` before truncating to `MAX_SUGGESTIONS`, so every feature can be found. */
  function suggestFeatures(names: string[]): string[] {
    const query = featureName.trim().toLowerCase();
    return names
      .filter((feature) => feature.toLowerCase().includes(query))
      .slice(0, MAX_SUGGESTIONS);
  }

  async function addFeature(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const feature = featureName.trim();
    const text = valueText;
    const value = await run.queryEngine((engine) => engine.parseFeatureValue(feature, text));
    invalidValueText = value === undefined ? text : undefined;
    if (value === undefined) return;
    updateNewNode({ features: [...omitFeature(feature), [feature, value]] });
    featureName = "";
  }
</script>

{#snippet chip(text: string, remove: () => void)}
  <button class="chip clipped" aria-label="Remove {text}" onclick={remove}>× {text}</button>
{/snippet}

<p class="heading caption">
  A new node with {formatCount(links.length, "link")}
  <button class="link" onclick={() => whatIf.setNewNode(undefined)}>Remove it</button>
</p>
<div class="chips">
  {#each links.slice(0, linkLimit) as node (node)}
    {@render chip(graph.names[node] ?? "", () =>
      updateNewNode({ links: links.filter((other) => other !== node) }),
    )}
  {/each}
  <ShowMore total={links.length} bind:limit={linkLimit} />
  {#if featureSource !== undefined}{@render chip(`like ${graph.names[featureSource]}`, () =>
      updateNewNode({ featureSource: undefined }),
    )}{/if}
  {#each features as [featureName, value] (featureName)}
    {@render chip(`${featureName}: ${value}`, () =>
      updateNewNode({ features: omitFeature(featureName) }),
    )}
  {/each}
</div>
<NodePicker
  {graph}
  label="Link it to"
  getDisabledReason={(node) => (links.includes(node) ? "already linked" : undefined)}
  onpick={(node) => updateNewNode({ links: [node, ...links] })}
/>
{#if graph.summary.features}
  <NodePicker
    {graph}
    label="Give it the features of"
    onpick={(featureSource) => updateNewNode({ featureSource })}
  />
  <form onsubmit={(event) => addFeature(event).catch(stores.errors.reportError)}>
    <input
      type="text"
      aria-label="Feature"
      placeholder="Feature"
      list="features"
      bind:value={featureName}
    />
    <input type="text" aria-label="Its value" inputmode="decimal" bind:value={valueText} />
    <button class="link" disabled={!featureName.trim() || !valueText.trim()}>Set</button>
    <datalist id="features">
      {#await featureNamesPromise then names}
        {#each suggestFeatures(names) as value, index (index)}<option {value}></option>{/each}
      {/await}
    </datalist>
  </form>
  {#if invalidValueText === valueText}<p class="caption" role="alert">
      "{valueText}" is not a number.
    </p>{/if}
{/if}

<style>
  p {
    min-height: 0;
  }

  .chips {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
  }

  .chip {
    padding: 1px 8px;
    border: 1px solid var(--border-strong);
    border-radius: 10px;
    background: var(--background);
    font-size: 12px;
  }

  form {
    display: grid;
    grid-template-columns: 1fr 56px auto;
    gap: 6px;
  }
</style>
