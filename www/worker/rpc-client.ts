// The caller's side of a worker's RPC channel. Unlike with plain Comlink, every call settles, even
// if the worker crashes or is terminated.

import { type Remote, wrap } from "comlink";
import { CancelledError, WorkerCrashedError } from "./errors";

export interface WorkerClient<Api> {
  api: Remote<Api>;
  /** Rejects all pending and later calls with `CancelledError`. */
  terminate: () => void;
}

const WORKER_LOAD_ERROR =
  "A worker's script could not be downloaded. Check the connection, or reload the page.";

const WORKER_KILLED_ERROR = "A worker stopped. The browser may have ended it to free memory.";

/** Describes a trap or an uncaught exception with this `message`. */
function formatCrashMessage(message: string): string {
  // A failed Rust allocation executes `unreachable` without a panic. See `install_panic_hook`.
  const isOutOfMemory = message.includes("panicked at")
    ? message.includes("capacity overflow")
    : /unreachable|out of memory/i.test(message);
  return isOutOfMemory
    ? "A worker stopped because it ran out of memory."
    : `A worker stopped because of an internal error (${message}).`;
}

type RemoteMethods = Record<string | symbol, (...args: unknown[]) => Promise<unknown>>;

export function createWorkerClient<Api>(worker: Worker): WorkerClient<Api> {
  const remote = wrap(worker) as unknown as RemoteMethods;
  const pendingRejections = new Set<(error: unknown) => void>();
  let terminationError: Error | undefined;

  function terminateWithError(error: Error): void {
    terminationError ??= error;
    worker.terminate();
    for (const reject of pendingRejections) reject(terminationError);
  }

  function callMethod(name: string | symbol, args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (terminationError) return reject(terminationError);
      pendingRejections.add(reject);
      // A `WebAssembly.RuntimeError` is a trap, after which the module's memory may be corrupt.
      const handleError = (error: Error): void =>
        error?.name === "RuntimeError"
          ? terminateWithError(new WorkerCrashedError(formatCrashMessage(error.message)))
          : reject(error);
      void remote[name]?.(...args)
        .then(resolve, handleError)
        .finally(() => pendingRejections.delete(reject));
    });
  }

  // An exception in the worker is an ErrorEvent with a message. A failed fetch has no message.
  worker.addEventListener("error", (event) =>
    terminateWithError(
      new WorkerCrashedError(event.message ? formatCrashMessage(event.message) : WORKER_LOAD_ERROR),
    ),
  );
  // No event fires when a worker is killed, but the Web Lock that `exposeApi` took is released.
  worker.addEventListener("message", ({ data }: MessageEvent<{ lock?: string }>) => {
    if (!data.lock) return;
    void navigator.locks.request(data.lock, () =>
      terminateWithError(new WorkerCrashedError(WORKER_KILLED_ERROR)),
    );
  });

  // Without a `then` method, the proxy can be the value of a promise.
  const getRemoteMethod = (_target: object, name: string | symbol): unknown =>
    name === "then" ? undefined : (...args: unknown[]) => callMethod(name, args);
  return {
    api: new Proxy({}, { get: getRemoteMethod }) as Remote<Api>,
    terminate: () => terminateWithError(new CancelledError()),
  };
}
