<!-- One node's forward pass, as in the paper's Figure 1: graph, encoder, latent space, decoder. -->
<script lang="ts">
  import { formatNumber } from "../../../charts/format";
  import { getCategoryColor, getThemeColor } from "../../../charts/palette";
  import { computeBounds } from "../../../charts/scatter/points";
  import UnitBarChart from "../../../charts/UnitBarChart.svelte";
  import type { ComparisonState } from "../../../stores/comparison.svelte";
  import type { PositionedGraph, NodeTrace } from "../../../worker/types";
  import type { ChapterSession } from "../chapter-session.svelte";
  import { getSelectedNodePlaceholders, getTracePlaceholders } from "../placeholders";
  import SelectableGraph from "./SelectableGraph.svelte";

  const {
    session,
    comparisonState,
  }: { session: ChapterSession; comparisonState: ComparisonState } = $props();

  /** The trace and its node, which lags `session.tracedNode` until the worker replies. */
  let trace = $state.raw<NodeTrace & { node: number }>();
  let observedGraph = $state.raw<PositionedGraph>();

  const { comparison } = $derived(session);
  const { graph } = $derived(comparisonState);
  const node = $derived(trace?.node ?? 0);
  const nodeName = $derived(graph.names[node]);
  const formatVector = (values: number[]): string =>
    `(${values.map((value) => formatNumber(value, 2)).join(", ")})`;
  const getNodeColor = (other: number): string => getCategoryColor(graph.labels[other] ?? 0);
  const sharedProps = $derived({
    names: graph.names,
    getColor: getNodeColor,
    selectedNode: node,
    onselect: (other: number) => session.updateProgress({ tracedNode: other }),
  });

  $effect(() =>
    comparison.enqueueRequest(
      async (engine) => void (observedGraph = await engine.layOutObservedGraph()),
    ),
  );
  $effect(() => {
    const requestState = comparisonState;
    const followedNode = session.tracedNode;
    comparison.enqueueRequest(async (engine) => {
      if (comparison.state !== requestState) return;
      trace = { ...(await engine.traceNode(followedNode)), node: followedNode };
      // The result and the chapter's claims refer to node 0, regardless of `followedNode`.
      const firstTrace = followedNode === 0 ? trace : await engine.traceNode(0);
      session.diagramValues = {
        ...getTracePlaceholders(firstTrace),
        ...getSelectedNodePlaceholders(trace),
        step: requestState.snapshot.frame.step,
      };
    });
  });
</script>

{#if trace && observedGraph}
  {const { positions, edges } = $derived(observedGraph)}
  {const { mean, sigma, z, hidden, neighbors, linkProbabilities } = $derived(trace)}
  {const radius = $derived(Math.max(1.15 * comparisonState.radius, 1.8))}
  <div class="steps">
    <section class="panel">
      <h3><b>1</b> The graph</h3>
      <SelectableGraph
        {...sharedProps}
        {positions}
        bounds={computeBounds(positions)}
        {edges}
        getLinkOpacity={(other) => +neighbors.includes(other)}
      />
      <p class="caption">
        Dark lines: the friends of {nodeName}. Colours: the club's two factions, which the model
        never sees.
      </p>
    </section>
    <section class="panel">
      <h3><b>2</b> The encoder</h3>
      <div class="layers">
        <p>
          Each member's input is a one-hot ID. Average those of {nodeName} and {neighbors.length}
          {neighbors.length === 1 ? "friend" : "friends"}, then a dense layer:
        </p>
        <UnitBarChart
          label="{hidden.length} hidden units, h"
          help="H = ReLU(Â X W₀)"
          values={hidden}
          minAxisMax={0.1}
          color={getThemeColor("reconstruction")}
        />
        <p>Average h over friends too, then two dense layers:</p>
        <dl>
          <dt>a mean, μ</dt>
          <dd>{formatVector(mean)}</dd>
          <dt>a spread, σ</dt>
          <dd>{formatVector(sigma)}</dd>
        </dl>
        <p>Add noise ε, to draw a point for the decoder:</p>
        <dl>
          <dt>z = μ + σ ε</dt>
          <dd>{formatVector(z)}</dd>
        </dl>
      </div>
    </section>
    <section class="panel">
      <h3><b>3</b> The latent space: two numbers each</h3>
      <SelectableGraph
        {...sharedProps}
        positions={Float32Array.from(trace.positions.flat())}
        bounds={[-radius, radius, -radius, radius]}
      >
        {#snippet overlay(toPixel, scale)}
          {const [[x, y], [meanX, meanY], [sampleX, sampleY]] = $derived([
            toPixel([0, 0]),
            toPixel(mean),
            toPixel(z),
          ])}
          <path class="axes" d="M0 {y}H9999M{x} 0V9999" />
          <ellipse
            cx={meanX}
            cy={meanY}
            rx={scale * (sigma[0] ?? 0)}
            ry={scale * (sigma[1] ?? 0)}
          />
          <path
            class="sample"
            d="M{x} {y}L{meanX} {meanY}M{sampleX - 3} {sampleY - 3}l6 6m0 -6l-6 6"
          />
        {/snippet}
      </SelectableGraph>
      <p class="caption">
        Each dot is a μ. The line points to {nodeName}, whose ring is one σ wide and whose z is the
        ×.
      </p>
    </section>
    <section class="panel">
      <h3><b>4</b> The decoder</h3>
      <SelectableGraph
        {...sharedProps}
        {positions}
        bounds={computeBounds(positions)}
        getLinkOpacity={(other) => (linkProbabilities[other] ?? 0) ** 3}
      />
      <p class="caption">
        The links of {nodeName}, rebuilt from z alone. The darker a line, the higher its score.
      </p>
    </section>
  </div>
{/if}

<style>
  .steps {
    display: grid;
    flex: 1;
    grid-template-columns: repeat(auto-fit, minmax(max(260px, 40%), 1fr));
    grid-auto-rows: minmax(260px, 1fr);
    gap: 12px 24px;
    min-height: 0;
  }

  section {
    gap: 4px;
  }

  h3 {
    font-size: 14px;
    font-weight: 650;
  }

  b {
    margin-right: 4px;
    color: var(--text-muted);
  }

  .layers {
    display: grid;
    flex: 1;
    align-content: space-evenly;
    padding: 4px 16px;
    border: 1px solid var(--border);
    border-radius: 8px;
    color: var(--text-muted);
  }

  dl {
    display: grid;
    grid-template-columns: 110px 1fr;
    margin: 0 0 0 16px;
    color: var(--text);
    font-size: 14px;
  }

  dd {
    margin: 0;
    font-weight: 600;
  }

  .axes {
    stroke: light-dark(#1c273318, #e4eaf024);
  }

  ellipse {
    fill: light-dark(#1c273310, #e4eaf018);
    stroke: var(--text);
  }

  .sample {
    stroke: var(--text);
    stroke-width: 1.2;
  }
</style>
