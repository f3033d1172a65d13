<!-- Edits the settings that one compared run overrides. -->
<script lang="ts">
  import FieldControl from "../../components/FieldControl.svelte";
  import { SLIDER_VALUES } from "../../components/slider-values";
  import { resolveFieldLabels } from "../../widgets/field-labels";
  import type { Field, Report, FieldValues } from "../../worker/types";

  interface Props {
    fields: Field[];
    overrides: FieldValues;
    /** The run's complete settings: the shared values with `overrides` applied. */
    values: FieldValues;
    report: Report;
    onchange: (overrides: FieldValues) => void;
    onremove: (() => void) | undefined;
  }

  const { fields, overrides, values, report, onchange, onremove }: Props = $props();

  const SELECT_FIELD_NAMES = ["model", "prior"];
  const SLIDER_FIELD_NAMES = ["sigma0", "floor"];

  const getFields = (names: string[]): Field[] => fields.filter(({ name }) => names.includes(name));
  const isIgnored = ({ name }: Field): boolean => report.ignored.includes(name);
  const otherOverriddenFields = $derived(
    fields.filter(
      ({ name }) =>
        name in overrides && ![...SELECT_FIELD_NAMES, ...SLIDER_FIELD_NAMES].includes(name),
    ),
  );

  const omitOverride = (name: string): FieldValues =>
    Object.fromEntries(Object.entries(overrides).filter((entry) => entry[0] !== name));
  // Changing `model` drops the `prior` override, so that the model's default prior applies.
  const setOverride = (name: string, text: string): void =>
    onchange({ ...(name === "model" ? omitOverride("prior") : overrides), [name]: text });
</script>

<div class="line selects">
  {#each getFields(SELECT_FIELD_NAMES) as field (field.name)}
    <FieldControl
      field={resolveFieldLabels(field, report, values)}
      {values}
      onset={setOverride}
      disabled={isIgnored(field)}
      --grow={field.name === "model" ? 2 : 3}
      --width="0"
    />
  {/each}
  {#if onremove}
    <button aria-label="Remove this run" title="Remove this run" onclick={onremove}>×</button>
  {/if}
</div>
<div class="line slider">
  {#each getFields(SLIDER_FIELD_NAMES).filter((field) => !isIgnored(field)) as field (field.name)}
    <FieldControl
      {field}
      {values}
      onset={setOverride}
      sliderValues={SLIDER_VALUES[field.name]}
      --grow="1"
    />
  {:else}
    <p class="caption clipped" title={report.prior.help}>{report.prior.help}</p>
  {/each}
  {#each otherOverriddenFields as { name, label } (name)}
    <button
      class="link"
      title="{label}, for this run alone. Click to share the others'."
      onclick={() => onchange(omitOverride(name))}
    >
      {name}
      {overrides[name]} ×
    </button>
  {/each}
</div>

<style>
  .line {
    display: flex;
    align-items: center;
    gap: 6px;
    min-height: 30px;
  }

  .line :global(:is(select, [type="text"])) {
    height: 26px;
  }

  .selects :global(label) {
    position: absolute;
    opacity: 0;
    pointer-events: none;
  }

  .slider :global(.control) {
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    gap: 8px;
  }

  .selects button {
    padding: 0 2px;
    border: 0;
    background: none;
    color: var(--text-muted);
    font-size: 18px;
  }
</style>
