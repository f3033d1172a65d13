<!-- A force-directed drawing of the graph or, if it is large, of the subgraph around a node. -->
<script lang="ts">
  import type { ColorEncoding } from "../../charts/scatter/color-encoding";
  import { MAX_DRAWN_EDGES } from "../../charts/scatter/draw-scatter";
  import type { AppStores } from "../../stores/app-stores";
  import { layOutSubgraph } from "../../stores/graph-layout";
  import { JobRunner } from "../../stores/job-runner.svelte";
  import NodeScatter from "../../widgets/embedding/NodeScatter.svelte";
  import type { GraphView, RunSnapshot, Subgraph } from "../../worker/types";

  interface Props {
    stores: AppStores;
    graph: GraphView;
    snapshot: RunSnapshot;
    encoding: ColorEncoding;
  }

  const { stores, graph, snapshot, encoding }: Props = $props();

  const MAX_WHOLE_GRAPH_NODES = 5000;
  const SUBGRAPH_NODE_COUNT = 600;

  let layout = $state.raw<{ graph: GraphView; points: Float32Array; edges: Uint32Array }>();

  const { run, selection } = $derived(stores);
  const currentGraph = $derived(graph);
  const isWhole = $derived(currentGraph.summary.nodes <= MAX_WHOLE_GRAPH_NODES);
  const centerNode = $derived(isWhole ? 0 : (selection.nodes[0] ?? 0));

  const layoutJob = new JobRunner((error) => stores.errors.reportError(error));

  function showLayout(
    layoutGraph: GraphView,
    { nodes, edges }: Subgraph,
    positions: Float32Array,
  ): void {
    const points = new Float32Array(2 * layoutGraph.summary.nodes).fill(NaN);
    nodes.forEach((node, index) =>
      points.set(positions.subarray(2 * index, 2 * index + 2), 2 * node),
    );
    layout = {
      graph: layoutGraph,
      points,
      edges: isWhole
        ? layoutGraph.edges
        : Uint32Array.from(edges.flat(), (index) => nodes[index] ?? 0),
    };
  }

  $effect(() => {
    const layoutGraph = currentGraph;
    const center = centerNode;
    const maxNodeCount = isWhole ? MAX_WHOLE_GRAPH_NODES : SUBGRAPH_NODE_COUNT;
    void layoutJob.runJob(async ({ signal }) => {
      const subgraph = await run.queryEngine((engine) =>
        engine.extractSubgraph(center, maxNodeCount),
      );
      signal.throwIfAborted();
      await layOutSubgraph(subgraph, signal, (positions) =>
        showLayout(layoutGraph, subgraph, positions),
      );
    });
    return () => layoutJob.cancelJob();
  });
</script>

<section class="panel" aria-labelledby="drawing-title" data-testid="drawing">
  <div class="heading"><h2 id="drawing-title">Drawing</h2></div>
  {#if layout?.graph === graph}
    <NodeScatter
      name="drawing"
      {graph}
      {snapshot}
      {selection}
      {encoding}
      points={layout.points}
      edges={layout.edges}
    />
  {:else}
    <div class="stage"></div>
  {/if}
  <p class="caption">
    Edges pull and nodes repel. The model has no say in it.
    {#if !isWhole}These are the {SUBGRAPH_NODE_COUNT} nodes around {graph.names[centerNode]}; select
      another to move.{/if}
    {#if layout && layout.edges.length > 2 * MAX_DRAWN_EDGES}{MAX_DRAWN_EDGES} of the edges are drawn.{/if}
  </p>
</section>
