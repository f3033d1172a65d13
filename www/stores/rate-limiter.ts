// Limits the step rate of small graphs, which would otherwise finish before their first frame.

const MAX_LIMITED_NODE_COUNT = 1000;
/**
 * The number of steps that run at `INITIAL_STEPS_PER_SECOND`. The embedding changes most in them.
 */
const INITIAL_STEP_COUNT = 40;
const INITIAL_STEPS_PER_SECOND = 15;
/** The approximate duration of the remaining steps. */
const REMAINING_SECONDS = 3;

const prefersReducedMotion = (): boolean =>
  globalThis.matchMedia?.("(prefers-reduced-motion: reduce)").matches;

/** The limit in steps per second at `step` of `stepCount`. Infinite if no limit applies. */
export function getStepRate(
  isRateLimited: boolean,
  nodeCount: number,
  step: number,
  stepCount: number,
): number {
  if (!isRateLimited || prefersReducedMotion() || nodeCount > MAX_LIMITED_NODE_COUNT) {
    return Infinity;
  }
  return getSlowedStepRate(step, stepCount);
}

/** Returns the animation rate, in steps per second, at `step` of `stepCount`. */
export function getSlowedStepRate(step: number, stepCount: number): number {
  if (step < INITIAL_STEP_COUNT) return INITIAL_STEPS_PER_SECOND;
  return Math.max(stepCount / REMAINING_SECONDS, INITIAL_STEPS_PER_SECOND);
}

/** A token bucket, with one token for each step. */
export class RateLimiter {
  private tokens = 0;
  private lastRefillTime: number | undefined;

  /** No tokens accrue until the next call of `consumeTokens`. */
  pauseRefill(): void {
    this.lastRefillTime = undefined;
  }

  /** Takes the whole tokens that have accrued at `rate` per second by `now`, in milliseconds. */
  consumeTokens(rate: number, now: number): number {
    if (rate === Infinity) return Infinity;
    this.tokens += ((now - (this.lastRefillTime ?? now)) * rate) / 1000;
    this.lastRefillTime = now;
    const wholeTokens = Math.floor(this.tokens);
    this.tokens -= wholeTokens;
    return wholeTokens;
  }
}
