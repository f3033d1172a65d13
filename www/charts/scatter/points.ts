// Geometry on point arrays, which contain interleaved x and y coordinates.

/** A bounding box in data coordinates. */
export type Bounds = readonly [left: number, right: number, bottom: number, top: number];

/** Returns the bounding box of `points` and the origin. NaN coordinates are skipped. */
export function computeBounds(points: Float32Array): Bounds {
  let left = 0;
  let right = 0;
  let bottom = 0;
  let top = 0;
  for (let offset = 0; offset < points.length; offset += 2) {
    const x = points[offset] ?? 0;
    const y = points[offset + 1] ?? 0;
    if (x < left) left = x;
    if (x > right) right = x;
    if (y < bottom) bottom = y;
    if (y > top) top = y;
  }
  return [left, right, bottom, top];
}

export function getPoint(points: Float32Array, index: number): [x: number, y: number] {
  return [points[2 * index] ?? 0, points[2 * index + 1] ?? 0];
}

/** Returns the index of the point nearest to (`x`, `y`), if one is within `maxDistance`. */
export function findNearestPoint(
  points: Float32Array,
  x: number,
  y: number,
  maxDistance: number,
): number | undefined {
  let nearestIndex: number | undefined;
  let minSquaredDistance = maxDistance ** 2;
  for (let index = 0; index < points.length / 2; index++) {
    const [pointX, pointY] = getPoint(points, index);
    const squaredDistance = (pointX - x) ** 2 + (pointY - y) ** 2;
    if (squaredDistance <= minSquaredDistance) {
      nearestIndex = index;
      minSquaredDistance = squaredDistance;
    }
  }
  return nearestIndex;
}
