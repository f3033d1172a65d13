<!-- Downloads a file, whose content is created on click. -->
<script lang="ts">
  import { getErrorMessage } from "../worker/errors";

  interface Props {
    name: string;
    createContent: () => string | Uint8Array<ArrayBuffer> | Promise<Blob>;
    label?: string;
  }

  const { name, createContent, label = name }: Props = $props();

  /** The delay before the object URL is revoked, by which any browser has started the download. */
  const URL_REVOKE_DELAY_MS = 60_000;

  let isCreating = $state(false);
  let errorMessage = $state<string>();

  async function downloadFile(): Promise<void> {
    isCreating = true;
    errorMessage = undefined;
    try {
      const href = URL.createObjectURL(
        new Blob([await createContent()], { type: "application/octet-stream" }),
      );
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), URL_REVOKE_DELAY_MS);
    } catch (error) {
      errorMessage = getErrorMessage(error);
    }
    isCreating = false;
  }
</script>

<button class="link" title="Save {name}." aria-busy={isCreating} onclick={downloadFile}>
  {label}
</button>
{#if errorMessage}<span role="alert">{errorMessage}</span>{/if}

<style>
  span {
    color: var(--danger);
  }
</style>
