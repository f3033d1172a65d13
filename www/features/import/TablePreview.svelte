<!-- The first rows of one table, with controls for its kind, header and column roles. -->
<script lang="ts">
  import { max, range } from "d3-array";
  import {
    TABLE_KIND_LABELS,
    getAssignedRole,
    ROLE_LABELS,
    assignTableHeader,
    assignTableKind,
    assignColumnRole,
  } from "../../datasets/import-options";
  import type { TableKind, ImportOptions, TablePreview, ColumnRole } from "../../worker/types";

  interface Props {
    preview: TablePreview;
    options: ImportOptions;
    onchange: (options: ImportOptions) => void;
  }

  const { preview, options, onchange }: Props = $props();
  const { table, kind, header, offered: allowedRoles, columns, width } = $derived(preview);
</script>

<section aria-label={table}>
  <div class="heading">
    <h3>{table}</h3>
    {#if header !== undefined}
      <label class="check" title="Whether the first row names the columns.">
        <input
          type="checkbox"
          checked={header}
          onchange={() => onchange(assignTableHeader(options, table, !header))}
        />
        Header
      </label>
      <select
        aria-label="Read as"
        title="What the table holds."
        value={kind ?? ""}
        onchange={(event) =>
          onchange(assignTableKind(options, table, event.currentTarget.value as TableKind))}
      >
        {#if !kind}<option value="" disabled>Read as…</option>{/if}
        {#each Object.entries(TABLE_KIND_LABELS) as [name, label] (name)}<option value={name}>
            {label}
          </option>{/each}
      </select>
    {/if}
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="table-scroller" tabindex="0">
    <table>
      <thead>
        <tr>
          {#each columns as { at: columnIndex, name, role: detectedRole } (columnIndex)}
            {const role = $derived(getAssignedRole(options, table, columnIndex) ?? detectedRole)}
            <th class={{ used: allowedRoles.length > 0 && role !== "unused" }}>
              {#if allowedRoles.length > 0}
                <select
                  aria-label="Role of {name || `column ${columnIndex + 1}`}"
                  title="What this column is used for."
                  value={role}
                  onchange={(event) =>
                    onchange(
                      assignColumnRole(
                        options,
                        table,
                        columnIndex,
                        event.currentTarget.value as ColumnRole,
                      ),
                    )}
                >
                  {#each allowedRoles as option (option)}<option value={option}>
                      {ROLE_LABELS[option]}
                    </option>{/each}
                </select>
              {/if}
              {name || `Column ${columnIndex + 1}`}
            </th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each range(max(columns, ({ cells }) => cells.length) ?? 0) as row (row)}
          <tr>
            {#each columns as { at: columnIndex, cells } (columnIndex)}<td>{cells[row]}</td>{/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  {#if width > columns.length}
    <p class="caption">Of {width} columns, the first {columns.length - 1} and the last.</p>
  {/if}
</section>

<style>
  section {
    display: grid;
    gap: 6px;
    grid-template-columns: minmax(0, 1fr);
  }

  .heading {
    flex-wrap: wrap;
  }

  h3 {
    margin-right: auto;
    font-size: 13px;
    overflow-wrap: anywhere;
  }

  select {
    display: block;
    width: auto;
    font-weight: 400;
  }

  .table-scroller {
    overflow-x: auto;
    border: 1px solid var(--border);
    border-radius: 8px;
  }

  table {
    border-collapse: collapse;
    text-align: left;
    white-space: pre;
  }

  th,
  td {
    padding: 2px 10px;
  }

  th {
    padding-block: 8px 4px;
    color: var(--text-muted);
    font-weight: 600;
    white-space: nowrap;
  }

  th select {
    margin: 0 0 6px -4px;
  }

  .used {
    background: var(--background-highlight);
    color: var(--text);
  }
</style>
