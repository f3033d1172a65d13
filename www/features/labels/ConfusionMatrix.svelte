<!-- The confusion matrix. Rows are true classes, and columns are predicted classes. -->
<script lang="ts">
  import { range, sum } from "d3-array";
  import { interpolateBlues } from "d3-scale-chromatic";
  import type { Figure } from "../../charts/figure/figure";
  import FigureButton from "../../charts/figure/FigureButton.svelte";
  import { getCategoryColor, getContrastingTextColor } from "../../charts/palette";

  const { confusion, classes }: { confusion: number[][]; classes: string[] } = $props();

  /** With more classes the counts do not fit in the cells, and appear only in tooltips. */
  const MAX_ANNOTATED_CLASSES = 9;

  /** `fraction` is the cell's count divided by its row's total. */
  const getCellColor = (fraction: number): string => interpolateBlues(Math.sqrt(fraction));

  const createFigure = (): Figure => ({
    mark: "rect",
    labels: { y: "true class", x: "predicted class", color: "nodes" },
    rows: confusion.flatMap((counts, trueClass) =>
      counts.map((count, predictedClass) => ({
        y: classes[trueClass] ?? "",
        x: classes[predictedClass] ?? "",
        color: count,
        fill: getCellColor(count / (sum(counts) || 1)),
        text: count > 0 ? String(count) : "",
      })),
    ),
    gradient: {
      colors: range(17).map((index) => getCellColor(index / 16)),
      labels: ["0%", "50%", "100%"],
      title: "of the true class",
    },
  });
</script>

<div class="scroll">
  <FigureButton name="confusion matrix" {createFigure} />
  <table aria-label="Confusion matrix">
    <caption class="caption">Rows are true classes, and columns predicted ones.</caption>
    <thead>
      <tr>
        <td class="corner"></td>
        {#each classes as name, index (index)}
          <th scope="col" title={name} aria-label={name} style:background={getCategoryColor(index)}
          ></th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each confusion as counts, trueClass (trueClass)}
        <tr>
          <th scope="row">
            <span class="key" style:--color={getCategoryColor(trueClass)}>
              <span class="clipped">{classes[trueClass]}</span>
            </span>
          </th>
          {#each counts as count, predictedClass (predictedClass)}
            {const color = $derived(getCellColor(count / (sum(counts) || 1)))}
            <td
              style:background={count > 0 ? color : "var(--background-subtle)"}
              style:color={getContrastingTextColor(color)}
              title="{count} of {classes[trueClass]}, taken for {classes[predictedClass]}"
            >
              {count > 0 && classes.length <= MAX_ANNOTATED_CLASSES ? count : ""}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  div {
    position: relative;
  }

  table {
    width: 100%;
    border-spacing: 1px;
    font-size: 11px;
    table-layout: fixed;
    text-align: center;
  }

  caption {
    padding-top: 4px;
    caption-side: bottom;
    text-align: left;
  }

  .corner {
    width: 22%;
  }

  [scope="col"] {
    height: 7px;
    padding: 0;
  }

  tbody td {
    height: 28px;
    padding: 0;
  }

  .key {
    display: flex;
    font-weight: 400;
  }
</style>
