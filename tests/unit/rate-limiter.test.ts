import { expect, test } from "vitest";
import { RateLimiter, getStepRate } from "../../www/stores/rate-limiter";

test("the step rate is limited only for a small graph, and only on request", () => {
  expect([0, 50].map((step) => getStepRate(true, 400, step, 300))).toEqual([15, 100]);
  expect(getStepRate(true, 2708, 0, 200)).toBe(Infinity);
  expect(getStepRate(false, 400, 0, 200)).toBe(Infinity);
});

test("fractional tokens carry over, and none accrue while paused", () => {
  const rateLimiter = new RateLimiter();
  expect([0, 15, 30, 100].map((now) => rateLimiter.consumeTokens(40, now))).toEqual([0, 0, 1, 3]);
  rateLimiter.pauseRefill();
  expect(rateLimiter.consumeTokens(40, 60_000)).toBe(0);
});
