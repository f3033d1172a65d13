import { expect, test } from "vitest";
import { getMemoryBudget } from "../../www/worker/memory-budget";

const GIB = 2 ** 30;

test("the memory budget depends on the device", () => {
  const macUserAgent = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)";
  const devices = [
    { userAgent: macUserAgent, maxTouchPoints: 0 },
    { userAgent: macUserAgent, maxTouchPoints: 5 },
    { userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X)" },
    { userAgent: "Mozilla/5.0 (X11; CrOS x86_64)", deviceMemory: 4 },
    { userAgent: "Mozilla/5.0 (X11; Linux x86_64)", deviceMemory: 32 },
  ];
  expect(devices.map((device) => getMemoryBudget(device) / GIB)).toEqual([3, 1, 1, 2, 3]);
});
