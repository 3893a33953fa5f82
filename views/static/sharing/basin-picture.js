/** The selected run's basins as an image, painted by the explorer's own view. */

import { BasinMap } from "../explorer/basins.js";
import { alone, SHARP } from "../explorer/map-feed.js";
import { h } from "../shared/dom.js";
import { flatProjection } from "./flat.js";
import { PLOT } from "./sheet.js";

/** @param {import("./share.js").Explorer} explorer @param {number[]} frame @param {import("../shared/theme.js").Theme} theme */
export async function basinPicture(explorer, frame, theme) {
  const { scene } = explorer.session.picture;
  const run = scene.view.selected;
  const request = { scene: { ...alone(scene, run), start: null }, frame, size: SHARP };
  const map = await explorer.background.ask("basin-map", request);

  // The view asks for its map itself, and is handed this one.
  const ending = new AbortController();
  const context = {
    ...explorer,
    theme,
    isVeiled: false,
    signal: ending.signal,
    background: { ask: async () => map },
  };
  const view = await new Promise((resolve) => {
    const offScreen = new BasinMap(context, () => resolve(offScreen));
    offScreen.follow(run);
  });
  const canvas = h("canvas", { width: 2 * PLOT.width, height: 2 * PLOT.height });
  canvas.getContext("2d").scale(2, 2);
  view.project = flatProjection(frame, PLOT);
  view.paintContent(canvas.getContext("2d"));
  ending.abort();
  return { source: canvas.toDataURL(), caption: view.caption.lastChild.textContent };
}
