// Mocks the browser's workers and IndexedDB, and resets the browser storage for each test.

import "fake-indexeddb/auto";
import { clear, createStore } from "idb-keyval";
import { beforeEach, vi } from "vitest";
import { FakeWorker } from "./fake-worker";

// Calls go straight to the fake's methods, so the real pool and RPC client run without messages.
vi.mock("comlink", () => ({
  wrap: (worker: FakeWorker) => worker.api,
  proxy: (value: unknown) => value,
}));
vi.stubGlobal("Worker", FakeWorker);
// Without other tabs, no lock is held and no message arrives.
vi.stubGlobal("BroadcastChannel", undefined);
vi.stubGlobal("navigator", {
  userAgent: "",
  hardwareConcurrency: 2,
  locks: { request: async () => undefined, query: async () => ({ held: [] }) },
});

const workspaceStore = createStore("npivgae", "workspaces");

beforeEach(async () => {
  FakeWorker.instances = [];
  history.replaceState(null, "", "/");
  localStorage.clear();
  sessionStorage.clear();
  await clear(workspaceStore);
});
