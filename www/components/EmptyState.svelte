<!-- Replaces a tab's content while it has no data to show. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<section>
  <h2>{title}</h2>
  {@render children()}
</section>

<style>
  section {
    display: grid;
    grid-column: -4 / -1;
    place-self: center;
    justify-items: center;
    gap: 14px;
    max-width: 460px;
    color: var(--text-muted);
    font-size: 14px;
    text-align: center;
  }

  h2 {
    color: var(--text);
    font-size: 20px;
  }

  @media (max-width: 1100px) {
    section {
      grid-column: auto;
    }
  }
</style>
