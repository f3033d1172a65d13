<!-- The run's settings: the main fields in a row, and the others in a popover. -->
<script lang="ts">
  import FieldControl from "../components/FieldControl.svelte";
  import { SLIDER_VALUES } from "../components/slider-values";
  import type { AppStores } from "../stores/app-stores";
  import type { PageFields } from "../stores/page-fields";
  import { resolveFieldLabels } from "../widgets/field-labels";
  import type { Report } from "../worker/types";

  interface Props {
    stores: AppStores;
    fields: PageFields;
    /** The report of each run that the settings apply to. */
    reports: Report[];
    /** The names of the fields that are edited elsewhere on the page. */
    excludedNames?: string[];
  }

  const { stores, fields, reports, excludedNames = [] }: Props = $props();

  /** The fields of the main row, with their widths in pixels. */
  const MAIN_FIELD_WIDTHS: Partial<Record<string, number>> = {
    model: 124,
    prior: 160,
    beta: 190,
    hidden: 58,
    latent: 58,
    rate: 82,
    steps: 68,
    seed: 68,
  };

  const isIgnored = (name: string): boolean =>
    reports.every(({ ignored }) => ignored.includes(name));
  const visibleFields = $derived(
    [...fields.run, fields.page.pace].filter(
      ({ name }) => !excludedNames.includes(name) && !stores.settings.isHidden(name),
    ),
  );
  const mainFields = $derived(visibleFields.filter(({ name }) => MAIN_FIELD_WIDTHS[name]));
  const otherFields = $derived(
    visibleFields.filter(({ name }) => !MAIN_FIELD_WIDTHS[name] && !isIgnored(name)),
  );

  const setValue = (name: string, text: string): void => stores.editor.setValue(name, text);
</script>

<div class="settings">
  {#each mainFields as field (field.name)}
    <FieldControl
      field={resolveFieldLabels(field, reports[0], stores.settings.values)}
      values={stores.settings.values}
      sliderValues={SLIDER_VALUES[field.name]}
      disabled={isIgnored(field.name)}
      onset={setValue}
      --width="{MAIN_FIELD_WIDTHS[field.name]}px"
      --grow={excludedNames.length > 0 && field.name === "beta" ? 0.6 : 0}
    />
  {/each}
  {#if !stores.settings.isHidden("seed")}
    <button class="new-seed" title="Draw a new seed" onclick={() => setValue("seed", "random")}>
      New seed
    </button>
  {/if}
  <button
    class="more"
    title="The settings that are needed less often."
    popovertarget="more-settings"
  >
    More…
  </button>
  <div id="more-settings" popover>
    {#each otherFields as field (field.name)}
      <FieldControl {field} values={stores.settings.values} onset={setValue} />
      <p class="caption">{field.help}</p>
    {/each}
  </div>
</div>

<style>
  .settings {
    display: flex;
    flex: 1 1 600px;
    flex-wrap: wrap;
    align-items: end;
    gap: 8px 12px;
  }

  button {
    height: 30px;
    padding: 0 8px;
    border: 0;
    border-radius: 6px;
    background: none;
    color: var(--accent);
    font-weight: 550;
  }

  button:hover {
    background: #7f94a826;
  }

  .new-seed {
    margin-left: -8px;
  }

  .more {
    margin-left: auto;
  }

  :popover-open {
    inset: 116px 16px auto auto;
    display: grid;
    grid-template-columns: 170px 1fr;
    align-items: end;
    gap: 12px 16px;
    width: min(480px, 100vw - 32px);
    padding: 16px;
    border: 1px solid var(--border);
    border-radius: 10px;
    box-shadow: 0 8px 28px #1c273329;
    color: inherit;
  }
</style>
