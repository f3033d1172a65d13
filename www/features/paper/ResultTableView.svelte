<!-- A table of reproduced results, each followed by the paper's value. -->
<script lang="ts">
  import type { ResultTable } from "../../worker/types";

  const { table }: { table: ResultTable } = $props();
</script>

<table>
  <thead>
    <tr>
      <td></td>
      {#each table.columns as column (column)}<th scope="col">{column}</th>{/each}
    </tr>
  </thead>
  <tbody>
    {#each table.rows as [label, cells] (label)}
      <tr>
        <th scope="row">{label}</th>
        {#each cells as { text, paper: publishedValue, runs: [completedCount, plannedCount] }, index (index)}
          <td
            class={{ partial: completedCount < plannedCount }}
            title="{completedCount} of {plannedCount} runs"
          >
            {text}
            {#if publishedValue !== undefined}<span class="caption">
                ({publishedValue.toFixed(1)})
              </span>{/if}
          </td>
        {/each}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    justify-self: start;
    min-width: min(520px, 100%);
    border-collapse: collapse;
    text-align: right;
  }

  th,
  td {
    padding: 7px 0 7px 22px;
    border-bottom: 1px solid var(--border);
  }

  th {
    font-weight: 600;
  }

  [scope="row"] {
    padding-left: 0;
    text-align: left;
  }

  .partial {
    color: var(--text-muted);
    font-style: italic;
  }
</style>
