<!-- The settings that a chapter lets the user edit, each with its help text. -->
<script lang="ts">
  import FieldControl from "../../components/FieldControl.svelte";
  import { SLIDER_VALUES } from "../../components/slider-values";
  import type { PageFields } from "../../stores/page-fields";
  import { RUN_LETTERS } from "../../stores/run-overrides";
  import type { ChapterSession } from "./chapter-session.svelte";

  interface Props {
    session: ChapterSession;
    fields: PageFields;
    isHidden: (name: string) => boolean;
  }

  const { session, fields, isHidden }: Props = $props();

  const controls = $derived(
    session.chapter.controls.flatMap((key) => {
      const [name, runLetter] = key.split(".").reverse();
      const runIndex = Math.max(RUN_LETTERS.indexOf(runLetter ?? ""), 0);
      const field = fields.run.find((field) => field.name === name);
      if (!field || isHidden(field.name) || isHidden("settings")) return [];
      const labelSuffix = runLetter ? `, for “${session.chapter.lanes[runIndex]?.label}”` : "";
      return {
        key,
        field: { ...field, label: field.label + labelSuffix },
        values: session.runSettings[runIndex] ?? {},
      };
    }),
  );
</script>

{#each controls as { key, field, values } (key)}
  <FieldControl
    {field}
    {values}
    sliderValues={SLIDER_VALUES[field.name]}
    onset={(_, text) => session.applyEdits({ [key]: text })}
  />
  <p class="caption">{field.help}</p>
{/each}
