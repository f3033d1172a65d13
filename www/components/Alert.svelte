<!-- An error message with optional actions. It has a dismiss button if `onclose` is given. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { text, onclose, children }: { text: string; onclose?: () => void; children?: Snippet } =
    $props();
</script>

<div class="alert">
  <div>
    <p role="alert">{text}</p>
    {@render children?.()}
  </div>
  {#if onclose}
    <button aria-label="Dismiss" onclick={onclose}>×</button>
  {/if}
</div>

<style>
  .alert {
    position: fixed;
    inset: auto 16px 20px;
    z-index: 5;
    display: flex;
    align-items: start;
    gap: 12px;
    width: fit-content;
    max-width: min(720px, 100vw - 32px);
    margin: auto;
    padding: 12px 16px;
    border: 1px solid light-dark(#e7b3aa, #7a3a31);
    border-radius: 8px;
    background: var(--background-danger);
    box-shadow: 0 6px 24px #1c273326;
    color: var(--danger);
    font-size: 14px;
  }

  p {
    max-height: 40vh;
    overflow: auto;
    overflow-wrap: anywhere;
  }

  button {
    padding: 0 4px;
    border: 0;
    background: none;
    font-size: 20px;
    line-height: 1;
  }
</style>
