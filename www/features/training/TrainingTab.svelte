<!-- The Training tab: loss and metric curves, the embedding, and the block matrix Π. -->
<script lang="ts">
  import EmbeddingPanel from "../../widgets/embedding/EmbeddingPanel.svelte";
  import LinkMetricsTable from "../../widgets/LinkMetricsTable.svelte";
  import type { TabProps } from "../../widgets/tab-props";
  import BlockMatrixPanel from "./BlockMatrixPanel.svelte";
  import TrainingCurves from "./TrainingCurves.svelte";

  const { stores, graph, snapshot }: TabProps = $props();

  const { run, selection } = $derived(stores);
  const { values } = $derived(stores.settings);
  const { report } = $derived(snapshot);
</script>

<TrainingCurves
  records={run.records}
  changeSteps={run.changeSteps}
  steps={Number(values.steps)}
  {report}
/>
<EmbeddingPanel {stores} {graph} {snapshot} />
<div class="panel">
  <BlockMatrixPanel
    {snapshot}
    {selection}
    onselectmodel={(name) => stores.editor.setModelAndRun(name)}
  />
  <LinkMetricsTable {report} />
</div>
