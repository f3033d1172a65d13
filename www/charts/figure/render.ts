// Renders a figure to SVG or PNG with Vega. Import it dynamically: Vega is large.

import { parse, View } from "vega";
import { compile } from "vega-lite";
import type { Figure } from "./figure";
import { createVegaLiteSpec } from "./vega-lite-spec";

/** At this scale, a figure has 300 dpi at the width of a journal column. */
const PNG_SCALE = 3;

function createView(figure: Figure): View {
  return new View(parse(compile(createVegaLiteSpec(figure)).spec), { renderer: "none" });
}

export function renderSvg(figure: Figure): Promise<string> {
  return createView(figure).toSVG();
}

export async function renderPng(figure: Figure): Promise<Blob> {
  const dataUrl = await createView(figure).toImageURL("png", PNG_SCALE);
  return (await fetch(dataUrl)).blob();
}
