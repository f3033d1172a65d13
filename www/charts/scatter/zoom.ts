// Zooms and pans a canvas by wheel, drag, pinch and keyboard.

import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, type ZoomTransform, zoomTransform } from "d3-zoom";

/** A pointer that moves no further than this between press and release has clicked, not dragged. */
export const CLICK_TOLERANCE_PIXELS = 6;

const MAX_ZOOM = 200;
const KEY_ZOOM_FACTOR = 1.5;
const KEY_PAN_PIXELS = 40;

/** Bindings by `KeyboardEvent.key`. Pan distances are in multiples of `KEY_PAN_PIXELS`. */
const KEY_BINDINGS: Partial<Record<string, [zoomFactor: number, panX: number, panY: number]>> = {
  "+": [KEY_ZOOM_FACTOR, 0, 0],
  "=": [KEY_ZOOM_FACTOR, 0, 0],
  "-": [1 / KEY_ZOOM_FACTOR, 0, 0],
  "0": [1 / MAX_ZOOM, 0, 0],
  ArrowLeft: [1, 1, 0],
  ArrowRight: [1, -1, 0],
  ArrowUp: [1, 0, 1],
  ArrowDown: [1, 0, -1],
};

/** Returns a function that resets the zoom. A drag does not pan if `ignoresDrag` returns true. */
export function attachZoom(
  canvas: HTMLCanvasElement,
  ignoresDrag: (event: MouseEvent) => boolean,
  onZoom: (transform: ZoomTransform) => void,
): () => void {
  const target = select(canvas);
  const behavior = zoom<HTMLCanvasElement, unknown>()
    .scaleExtent([1, MAX_ZOOM])
    .clickDistance(CLICK_TOLERANCE_PIXELS)
    .filter(acceptsEvent)
    .on("start.extent", updatePanLimits)
    .on("zoom", ({ transform }: D3ZoomEvent<HTMLCanvasElement, unknown>) => onZoom(transform));

  function acceptsEvent(event: MouseEvent | TouchEvent): boolean {
    // Until the canvas is zoomed in, a one-finger drag scrolls the page.
    if ("touches" in event && event.touches.length < 2 && zoomTransform(canvas).k === 1) {
      return false;
    }
    const mouseEvent = event as MouseEvent;
    return event.type === "wheel" || !(ignoresDrag(mouseEvent) || mouseEvent.button);
  }

  function updatePanLimits(): void {
    behavior.translateExtent([
      [0, 0],
      [canvas.clientWidth, canvas.clientHeight],
    ]);
  }

  target.call(behavior).on("dblclick.zoom", null);
  target.on("keydown.zoom", (event: KeyboardEvent) => {
    const binding = KEY_BINDINGS[event.key];
    if (!binding || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    updatePanLimits();
    const [zoomFactor, panX, panY] = binding;
    const panDistance = KEY_PAN_PIXELS / zoomTransform(canvas).k;
    behavior.scaleBy(target, zoomFactor);
    behavior.translateBy(target, panX * panDistance, panY * panDistance);
  });
  return () => behavior.transform(target, zoomIdentity);
}
