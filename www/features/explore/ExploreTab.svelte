<!-- The Explore tab: the embedding, the graph drawing, the node table and the node details. -->
<script lang="ts">
  import NodePicker from "../../components/NodePicker.svelte";
  import { ThrottledQuery } from "../../stores/throttled-query.svelte";
  import EmbeddingPanel from "../../widgets/embedding/EmbeddingPanel.svelte";
  import { createNodeColors } from "../../widgets/embedding/node-colors.svelte";
  import type { TabProps } from "../../widgets/tab-props";
  import GraphDrawing from "./GraphDrawing.svelte";
  import NodePanel from "./NodePanel.svelte";
  import NodeTable from "./NodeTable.svelte";
  import WhatIfPanel from "./WhatIfPanel.svelte";

  const { stores, graph, snapshot }: TabProps = $props();

  const { run, selection, whatIf } = $derived(stores);
  const nodeColors = createNodeColors(() => stores);
  const editResult = new ThrottledQuery(
    () => run,
    () => {
      const { edits, isEdited } = whatIf;
      return isEdited ? (engine) => engine.evaluateEdits(edits) : undefined;
    },
  );
  const overlay = $derived(
    editResult.value && {
      displacements: editResult.value.displacements,
      newNode: editResult.value.newNode && {
        position: editResult.value.newNode.position,
        neighbors: whatIf.edits.newNode?.links ?? [],
      },
    },
  );
</script>

<div class="views">
  <EmbeddingPanel {stores} {graph} {snapshot} {overlay} sharedColors={nodeColors} />
  <GraphDrawing {stores} {graph} {snapshot} encoding={nodeColors.encoding} />
  <NodeTable {run} {graph} {selection} />
</div>
<section class="panel" aria-labelledby="node-title">
  <div class="heading">
    <h2 id="node-title">Node</h2>
    <NodePicker {graph} label="Find a node" onpick={(node) => selection.selectNode(node)} />
  </div>
  <div class="scroll">
    <WhatIfPanel {stores} {graph} {editResult} />
    <NodePanel {stores} {graph} />
  </div>
</section>

<style>
  .views {
    display: grid;
    grid-column: span 2;
    grid-template: minmax(0, 2.2fr) minmax(0, 1fr) / minmax(0, 1.1fr) minmax(0, 1fr);
    gap: 10px 24px;
  }

  .scroll {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }

  @media (max-width: 1100px) {
    .views {
      display: contents;
    }

    .views > :global(:last-child) {
      grid-column: auto;
      order: 1;
    }
  }
</style>
