<!--
  The input for one `Field`: a select or a text box, with a slider if `sliderValues` is given.
-->
<script lang="ts">
  import type { Field, FieldValues } from "../worker/types";

  interface Props {
    field: Field;
    values: FieldValues;
    onset: (name: string, text: string) => void;
    sliderValues?: number[];
    disabled?: boolean;
  }

  const { field, values, onset, sliderValues, disabled }: Props = $props();
  const id = $props.id();

  // Updated immediately on input, and reset to the accepted value whenever `values` is replaced.
  let text = $derived(values[field.name] ?? "");

  const choices = $derived(field.accepts.kind === "choice" ? field.accepts.choices : undefined);
  const help = $derived([field.help, choices?.find(({ name }) => name === text)?.help].join(" "));
  const sliderIndex = $derived(
    Math.max(sliderValues?.findLastIndex((value) => value <= Number(text)) ?? 0, 0),
  );

  function setText(newText: string): void {
    text = newText;
    onset(field.name, newText);
  }
</script>

<div class="control" title={help.trim()}>
  <label class="caption" for={id}>{field.label}</label>
  <div class="inputs">
    {#if sliderValues}
      <input
        type="range"
        aria-label="{field.label} slider"
        aria-valuetext={text}
        max={sliderValues.length - 1}
        value={sliderIndex}
        {disabled}
        oninput={(event) => setText(String(sliderValues[event.currentTarget.valueAsNumber]))}
      />
    {/if}
    {#if choices}
      <select {id} value={text} {disabled} onchange={(event) => setText(event.currentTarget.value)}>
        {#each choices as { name, label, help } (name)}
          <option value={name} title={help}>{label}</option>
        {/each}
      </select>
    {:else}
      <input
        {id}
        type="text"
        autocomplete="off"
        value={text}
        {disabled}
        onchange={(event) => setText(event.currentTarget.value)}
      />
    {/if}
  </div>
</div>

<style>
  .control {
    display: grid;
    flex: var(--grow, 0) 1 var(--width, auto);
    gap: 2px;
    min-width: 0;
  }

  label {
    white-space: nowrap;
  }

  .inputs {
    display: flex;
    align-items: center;
    gap: 8px;
    min-width: 0;
  }

  [type="range"] {
    flex: 1;
    width: 0;
    margin: 0;
  }

  [type="range"] + input {
    width: 58px;
  }
</style>
