// The errors that a call to a worker can reject with.

import { formatErrorWithHint } from "./error-hints";

/** The operation was cancelled intentionally. This error is never shown to the user. */
export class CancelledError extends Error {}

/** The worker trapped, was killed or failed to load. Its state is lost. */
export class WorkerCrashedError extends Error {}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? formatErrorWithHint(error) : String(error);
}
