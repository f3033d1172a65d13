<!-- Registers the service worker for offline use, and announces a new release. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { Workbox } from "workbox-window";

  /** Precaching is delayed, so that it does not compete with the first run for bandwidth. */
  const DELAY_MILLISECONDS = 2000;

  let isReleaseReady = $state(false);
  let registration: ServiceWorkerRegistration | undefined;

  async function registerServiceWorker(): Promise<void> {
    if (!import.meta.env.PROD || !isSecureContext || registration?.active) return;
    try {
      const workbox = new Workbox("./sw.js");
      workbox.addEventListener("waiting", () => (isReleaseReady = true));
      registration = await workbox.register({ immediate: true });
    } catch (error) {
      // The network is down, or the browser blocks service workers in this window or iframe.
      console.warn("The site was not cached for offline use.", error);
    }
  }

  /** Reloads this tab only. `registration.waiting` is null if another tab activated the release. */
  function activateNewRelease(): void {
    const worker = registration?.waiting;
    if (!worker) return location.reload();
    worker.addEventListener("statechange", () => {
      if (worker.state !== "activating") location.reload();
    });
    worker.postMessage({ type: "SKIP_WAITING" });
  }

  onMount(() => void setTimeout(() => void registerServiceWorker(), DELAY_MILLISECONDS));
</script>

<svelte:window ononline={registerServiceWorker} />

{#if isReleaseReady}
  <p role="status">
    A new release is ready.
    <button class="link" onclick={activateNewRelease}>Reload</button>
    <button class="link" onclick={() => (isReleaseReady = false)}>Later</button>
  </p>
{/if}

<style>
  p {
    position: fixed;
    right: 16px;
    bottom: 16px;
    z-index: 4;
    display: flex;
    gap: 12px;
    padding: 10px 16px;
    border: 1px solid var(--border-strong);
    border-radius: 8px;
    background: var(--background);
  }
</style>
