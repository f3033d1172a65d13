import { type Bounds, computeBounds } from "./points";

/** The fraction of the remaining distance by which the bounds shrink per training step. */
const EASING_RATE = 0.15;

/** Tracks the bounds of moving points. The bounds grow immediately, and shrink gradually. */
export class Camera {
  private previous?: { step: number; bounds: Bounds };

  /** Returns the bounds for training step `step`. Step 0, or an earlier step, resets the easing. */
  updateBounds(points: Float32Array, step: number): Bounds {
    const { previous } = this;
    const target = computeBounds(points);
    let bounds = target;
    if (previous && step > 0 && step >= previous.step) {
      const decay = (1 - EASING_RATE) ** (step - previous.step);
      const interpolateBound = (side: 0 | 1 | 2 | 3): number =>
        Math.abs(previous.bounds[side]) > Math.abs(target[side])
          ? target[side] + decay * (previous.bounds[side] - target[side])
          : target[side];
      bounds = [interpolateBound(0), interpolateBound(1), interpolateBound(2), interpolateBound(3)];
    }
    this.previous = { step, bounds };
    return bounds;
  }
}
