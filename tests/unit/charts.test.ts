import { expect, test } from "vitest";
import { formatNumber } from "../../www/charts/format";
import { Camera } from "../../www/charts/scatter/camera";
import { computePixelLayout } from "../../www/charts/scatter/pixel-layout";
import { findNearestPoint } from "../../www/charts/scatter/points";

test("the camera zooms out immediately and zooms in gradually", () => {
  const camera = new Camera();
  const getRightBound = (size: number, step: number) =>
    camera.updateBounds(Float32Array.of(size, size, -size, -size), step)[1];
  expect([getRightBound(1, 0), getRightBound(8, 1)]).toEqual([1, 8]);
  expect(getRightBound(1, 2)).toBeGreaterThan(6);
  expect(getRightBound(1, 200)).toBeCloseTo(1);
});

test("both axes share one scale, with y upwards", () => {
  const { pixels } = computePixelLayout(Float32Array.of(-2, -1, 2, 1), [-2, 2, -1, 1], 428, 428);
  expect([...pixels]).toEqual([14, 314, 414, 114]);
  expect([findNearestPoint(pixels, 410, 110, 12), findNearestPoint(pixels, 200, 200, 12)]).toEqual([
    1,
    undefined,
  ]);
});

test("numbers have three significant digits at any magnitude", () => {
  const texts = [0, 0.49712, -0.0234, 1234.5, 2.5e7, -3e-9].map((value) => formatNumber(value));
  expect(texts).toEqual(["0", "0.497", "−0.0234", "1230", "2.5e7", "−3e−9"]);
});
