/** Sizes `canvas` for the device pixel ratio. Returns its cleared context, in CSS pixels. */
export function prepareCanvas(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
): CanvasRenderingContext2D {
  const deviceWidth = Math.round(width * devicePixelRatio);
  const deviceHeight = Math.round(height * devicePixelRatio);
  if (canvas.width !== deviceWidth || canvas.height !== deviceHeight) {
    canvas.width = deviceWidth;
    canvas.height = deviceHeight;
  }
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** Strokes a horizontal and a vertical axis through `origin`, aligned to the pixel grid. */
export function drawAxisLines(
  context: CanvasRenderingContext2D,
  origin: readonly [x: number, y: number],
  width: number,
  height: number,
): void {
  const x = Math.round(origin[0]) + 0.5;
  const y = Math.round(origin[1]) + 0.5;
  context.stroke(new Path2D(`M0 ${y}H${width}M${x} 0V${height}`));
}

/** Returns the dot radius in pixels for a scatter plot of `dotCount` dots. */
export function getDotRadius(dotCount: number): number {
  return Math.min(Math.max(18 / dotCount ** 0.28, 1), 6);
}

/**
 * Calls `visitIndex` with at most `limit` evenly spaced indices below `count`, to bound frame time.
 */
export function forEachSampledIndex(
  count: number,
  limit: number,
  visitIndex: (index: number) => void,
): void {
  const sampleCount = Math.min(count, limit);
  for (let sample = 0; sample < sampleCount; sample++) {
    visitIndex(Math.floor((sample * count) / sampleCount));
  }
}
