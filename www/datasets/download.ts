// HTTP downloads with a stall timeout and retries.

import pRetry, { AbortError } from "p-retry";
import { getErrorMessage } from "../worker/errors";

/** The longest wait for the response headers, or for the next chunk of the body. */
const STALL_TIMEOUT_MILLISECONDS = 30_000;
/** A longer `Retry-After` fails the download. */
const MAX_RETRY_AFTER_MILLISECONDS = 300_000;
/** Delays of 1, 2, 4, 8 and 16 s, each multiplied by a random jitter factor from 1 to 2. */
const BACKOFF = { retries: 5, minTimeout: 1000, factor: 2, randomize: true };
const RETRYABLE_STATUSES = [408, 429, 500, 502, 503, 504];

export interface DownloadOptions {
  signal: AbortSignal;
  /** A longer body fails the download without a retry. */
  maxBytes?: number;
  /**
   * Whether to retry a request that got no readable response. `fetch` reports a lost connection,
   * a 429 without CORS headers and a server that never allows CORS with the same error.
   */
  retryNetworkErrors?: boolean;
  cache?: RequestCache;
  /** Receives the byte count of the current attempt. */
  onProgress?: (byteCount: number) => void;
  /** Receives the cause of a failed attempt that will be retried. */
  onRetry?: (reason: string) => void;
}

class RetryableStatusError extends Error {
  constructor(
    message: string,
    readonly retryAfterMilliseconds: number,
  ) {
    super(message);
  }
}

/**
 * Converts `header`, in seconds or an HTTP date, to milliseconds. Returns 0 if absent or invalid.
 */
function parseRetryAfter(header: string | null): number {
  if (!header) return 0;
  const delay = /^\d+$/.test(header) ? 1000 * Number(header) : Date.parse(header) - Date.now();
  return delay > 0 ? delay : 0;
}

function createStatusError({ status, headers }: Response): Error {
  const reason = `the server answered ${status}`;
  if (!RETRYABLE_STATUSES.includes(status)) return new AbortError(reason);
  const delay = parseRetryAfter(headers.get("retry-after"));
  return delay > MAX_RETRY_AFTER_MILLISECONDS
    ? new AbortError(`${reason} and asked for a retry in ${Math.ceil(delay / 60_000)} minutes`)
    : new RetryableStatusError(reason, delay);
}

/** Resolves after `milliseconds`, or as soon as `signal` aborts. */
function waitForDelay(milliseconds: number, signal: AbortSignal): Promise<void> {
  const end = AbortSignal.any([signal, AbortSignal.timeout(milliseconds)]);
  return new Promise((resolve) => {
    if (end.aborted) resolve();
    else end.addEventListener("abort", () => resolve());
  });
}

async function attemptDownload(url: string | URL, options: DownloadOptions): Promise<Blob> {
  const { signal, cache, maxBytes = Infinity, retryNetworkErrors, onProgress } = options;
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const restartStallTimer = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), STALL_TIMEOUT_MILLISECONDS);
  };
  let response: Response | undefined;
  try {
    restartStallTimer();
    response = await fetch(url, {
      signal: AbortSignal.any([signal, controller.signal]),
      cache,
      credentials: "omit",
      referrerPolicy: "no-referrer",
    });
    if (!response.ok) throw createStatusError(response);
    const reader = response.body?.getReader();
    const chunks: BlobPart[] = [];
    for (let byteCount = 0; ;) {
      restartStallTimer();
      onProgress?.(byteCount);
      const chunk = (await reader?.read())?.value;
      if (!chunk) return new Blob(chunks);
      byteCount += chunk.length;
      if (byteCount > maxBytes) throw new AbortError(`the response exceeds ${maxBytes} bytes`);
      chunks.push(chunk);
    }
  } catch (cause) {
    if (controller.signal.aborted) {
      throw new Error(`no data arrived for ${STALL_TIMEOUT_MILLISECONDS / 1000} s`, { cause });
    }
    if (!(cause instanceof TypeError)) throw cause;
    // Network error messages differ by browser, and p-retry retries only those that it recognizes.
    const isRetryable = response ?? (retryNetworkErrors && navigator.onLine);
    throw isRetryable ? new Error(cause.message, { cause }) : new AbortError(cause);
  } finally {
    clearTimeout(timer);
    // Closes the connection if the body was not read to its end.
    controller.abort();
  }
}

/** Rejects with the last attempt's error, or with the abort reason of `options.signal`. */
export function downloadBlob(url: string | URL, options: DownloadOptions): Promise<Blob> {
  const { signal, onRetry } = options;
  return pRetry(() => attemptDownload(url, options), {
    ...BACKOFF,
    signal,
    // The backoff delay is added to `Retry-After`, so clients with the same value still have
    // jitter.
    async onFailedAttempt({ error, retriesLeft }) {
      if (retriesLeft === 0) return;
      onRetry?.(getErrorMessage(error));
      if (error instanceof RetryableStatusError) {
        await waitForDelay(error.retryAfterMilliseconds, signal);
      }
    },
  });
}
