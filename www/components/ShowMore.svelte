<!-- Follows a list that renders the first `limit` of `total` items, and raises that limit. -->
<script lang="ts">
  let { total, limit = $bindable() }: { total: number; limit: number } = $props();

  const GROWTH_FACTOR = 4;
</script>

{#if total > limit}
  <button type="button" class="link" onclick={() => (limit *= GROWTH_FACTOR)}>
    {total - limit} more…
  </button>
{/if}
