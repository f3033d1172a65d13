<!-- Imports files that are dropped anywhere in the window, and pasted text or files. -->
<script lang="ts">
  import {
    collectDroppedFiles,
    createPastedFiles,
    type FileProvider,
  } from "../../datasets/file-sources";

  const { onopen }: { onopen: (provideFiles: FileProvider) => void } = $props();

  // Entering a child fires `dragleave` on its parent, so only a counter tracks the drag.
  let dragDepth = $state(0);

  const hasFiles = (event: DragEvent): boolean => !!event.dataTransfer?.types.includes("Files");

  function handleDrop(event: DragEvent): void {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    dragDepth = 0;
    const files = collectDroppedFiles(event.dataTransfer);
    onopen(() => files);
  }

  /** Ignores a single line that is not JSON or XML, which is probably an accidental paste. */
  function handlePaste({ target, clipboardData }: ClipboardEvent): void {
    if (!clipboardData || (target instanceof Element && target.closest("input, textarea"))) return;
    const text = clipboardData.getData("text");
    const files = [...clipboardData.files];
    if (/[\n\r]|^[[{<]/.test(text.trim())) onopen(() => createPastedFiles(text));
    else if (files.length > 0) onopen(() => files);
  }
</script>

<svelte:window
  ondragenter={(event) => hasFiles(event) && dragDepth++}
  ondragleave={(event) => hasFiles(event) && dragDepth > 0 && dragDepth--}
  ondragover={(event) => hasFiles(event) && event.preventDefault()}
  ondrop={handleDrop}
  onpaste={handlePaste}
/>

{#if dragDepth > 0}
  <div class="drop-target">
    <strong>Drop to train on your graph</strong>
    An edge list, a workbook or a graph file, with any node tables. A zip or a folder will do.
  </div>
{/if}

<style>
  .drop-target {
    position: fixed;
    inset: 0;
    z-index: 10;
    display: grid;
    place-content: center;
    gap: 8px;
    outline: 2px dashed #8cc4f5;
    outline-offset: -20px;
    background: #12293de8;
    color: #ffffff;
    font-size: 15px;
    text-align: center;
    pointer-events: none;
  }

  strong {
    font-size: 28px;
    font-weight: 600;
  }
</style>
