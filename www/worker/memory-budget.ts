// How much memory a graph and its runs may use on this device.

const GIB = 2 ** 30;
/** The core's memory limit, out of the 4 GiB that Wasm can address. */
const MAX_BYTE_COUNT = 3 * GIB;
/** The limit on phones and tablets, which kill a tab with high memory use instead of swapping. */
const MOBILE_BYTE_COUNT = GIB;

interface DeviceProperties {
  userAgent: string;
  /** Absent in a worker. */
  maxTouchPoints?: number;
  /** The device's RAM in GiB. Only Chromium reports it, and only in a secure context. */
  deviceMemory?: number;
}

export function getMemoryBudget({
  userAgent,
  maxTouchPoints = 0,
  deviceMemory,
}: DeviceProperties): number {
  if (deviceMemory) return Math.min((deviceMemory / 2) * GIB, MAX_BYTE_COUNT);
  // iPadOS sends the user agent of a Mac, but no Mac has a touch screen.
  const isIpad = userAgent.includes("Macintosh") && maxTouchPoints > 1;
  return isIpad || /iPhone|iPad|Android/.test(userAgent) ? MOBILE_BYTE_COUNT : MAX_BYTE_COUNT;
}
