<!-- A modal dialog that is open while the component is mounted. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { title, onclose, children }: { title: string; onclose: () => void; children: Snippet } =
    $props();
</script>

<dialog aria-label={title} closedby="any" {onclose} {@attach (dialog) => dialog.showModal()}>
  <form class="heading" method="dialog">
    <h2>{title}</h2>
    <button class="link" title="Go back to the page.">Close</button>
  </form>
  {@render children()}
</dialog>

<style>
  dialog {
    display: grid;
    /* WebKit otherwise stretches the rows, and so the dialog, to the height of the window. */
    align-content: start;
    gap: 14px;
    width: min(var(--width, 520px), 100vw - 24px);
    padding: 14px 22px 22px;
    border: 1px solid var(--border);
    border-radius: 12px;
    background: var(--background);
    color: var(--text);
    grid-template-columns: minmax(0, 1fr);
  }

  dialog::backdrop {
    background: light-dark(#12293d80, #000000a0);
  }
</style>
