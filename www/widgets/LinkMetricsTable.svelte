<!-- AUC and AP for each split, at the last step and at the selected checkpoint. -->
<script lang="ts">
  import { formatScore } from "../charts/format";
  import type { Report } from "../worker/types";

  const { report }: { report: Report } = $props();

  const SPLITS = [
    ["train", "Training"],
    ["validation", "Validation"],
    ["test", "Test"],
  ] as const;
  const SELECTED_STEP_HELP =
    "The latest step whose validation AUC is not clearly below the best. Test edges have no say.";
</script>

<section aria-labelledby="scores-title">
  <table>
    <thead>
      <tr>
        <th rowspan="2" scope="col"><h2 id="scores-title">Link<br />prediction</h2></th>
        <th colspan="2" scope="colgroup">Last: {report.current.step}</th>
        <th colspan="2" scope="colgroup" title={SELECTED_STEP_HELP}>
          Picked: {report.picked.step}
        </th>
      </tr>
      <tr>
        {#each ["AUC", "AP", "AUC", "AP"] as name, index (index)}<th scope="col">{name}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each SPLITS.filter(([split]) => report.current[split]) as [split, label] (split)}
        <tr>
          <th scope="row">{label}</th>
          <td>{formatScore(report.current[split]?.auc)}</td>
          <td>{formatScore(report.current[split]?.ap)}</td>
          <td class={split} data-testid="{split}-auc">{formatScore(report.picked[split]?.auc)}</td>
          <td class={split} data-testid="{split}-ap">{formatScore(report.picked[split]?.ap)}</td>
        </tr>
      {/each}
    </tbody>
  </table>
  {#if report.picked.test}
    {const { hits_at_20: hitsAt20, mrr } = $derived(report.picked.test)}
    <p
      class="caption"
      title="Of the test edges at the picked step, each ranked among the test non-edges."
    >
      Hits@20 {formatScore(hitsAt20)} · MRR {formatScore(mrr)}
    </p>
  {/if}
  {#if report.featureNote}<p class="caption" data-testid="feature-note">
      {report.featureNote}
    </p>{/if}
  {#if report.unscored}<p class="caption" data-testid="unscored">{report.unscored}</p>{/if}
</section>

<style>
  section {
    display: grid;
    gap: 2px;
    padding-top: 10px;
    border-top: 1px solid var(--border);
  }

  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
    text-align: right;
  }

  th {
    color: var(--text-muted);
    font-size: 12px;
    font-weight: 400;
    white-space: nowrap;
  }

  th,
  td {
    padding: 1px 0;
  }

  [rowspan],
  [scope="row"] {
    width: 30%;
    text-align: left;
  }

  h2 {
    color: var(--text);
    line-height: 1.15;
  }

  [title].caption {
    text-align: right;
  }

  .test {
    color: var(--accent);
    font-size: 15px;
    font-weight: 700;
  }
</style>
