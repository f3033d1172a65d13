// Serves the site offline, including the assets of earlier releases that open tabs still run.

/// <reference lib="webworker" />

import { PrecacheController, PrecacheRoute } from "workbox-precaching";
import { registerRoute } from "workbox-routing";

declare const self: ServiceWorkerGlobalScope;

const precache = new PrecacheController();
precache.addToCacheList(self.__WB_MANIFEST);

/**
 * Deletes the cached files of earlier releases if there are no clients. Workbox's default, to
 * delete them on activation, would break the dynamic imports of open tabs.
 */
async function deleteUnusedReleases(event: ExtendableEvent): Promise<void> {
  const clients = await self.clients.matchAll();
  // A pending release shares the cache, and its files are not in this worker's manifest.
  const { installing, waiting } = self.registration;
  if (clients.length === 0 && !installing && !waiting) await precache.activate(event);
}

self.addEventListener("install", (event) => void precache.install(event));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("message", (event) => {
  const message = event.data as { type?: unknown } | undefined;
  if (message?.type === "SKIP_WAITING") void self.skipWaiting();
});
self.addEventListener("fetch", (event) => {
  if (event.request.mode === "navigate") event.waitUntil(deleteUnusedReleases(event));
});

// The site reads no query parameter, but course platforms and mail clients append their own.
registerRoute(new PrecacheRoute(precache, { ignoreURLParametersMatching: [/.*/] }));
// An asset's name contains a hash of its content, so a cached file of any release is valid.
registerRoute(
  ({ url }) => url.href.startsWith(`${self.registration.scope}assets/`),
  async ({ request }) =>
    (await caches.match(request.url, { cacheName: precache.strategy.cacheName })) ?? fetch(request),
);
