<!-- A URL with a Copy button. -->
<script lang="ts">
  const { url }: { url: string } = $props();

  let input = $state<HTMLInputElement>();
  let status = $state<"idle" | "copied" | "denied">("idle");

  async function copyUrl(): Promise<void> {
    input?.select();
    try {
      await navigator.clipboard.writeText(url);
      status = "copied";
    } catch {
      // The Clipboard API is absent on plain http and denied in a cross-site iframe.
      status = document.execCommand("copy") ? "copied" : "denied";
    }
  }
</script>

<p class="heading">
  <input
    bind:this={input}
    type="text"
    aria-label="Link"
    readonly
    value={url}
    onfocus={() => input?.select()}
  />
  <button class="link" onclick={copyUrl}>{status === "copied" ? "Copied" : "Copy"}</button>
</p>
{#if status === "denied"}
  <p class="caption" role="alert">
    The browser denied access to the clipboard. The link is selected: copy it with the keyboard.
  </p>
{/if}
