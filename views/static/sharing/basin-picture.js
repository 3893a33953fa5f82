/** The selected run's basins as an image. */

import { basinCaption, paintBasins } from "../explorer/basins.js";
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

  const canvas = h("canvas", { width: 2 * PLOT.width, height: 2 * PLOT.height });
  canvas.getContext("2d").scale(2, 2);
  paintBasins(canvas.getContext("2d"), map, flatProjection(frame, PLOT), theme);
  const { title } = explorer.session.rule(scene.optimizers[run].name);
  return { source: canvas.toDataURL(), caption: basinCaption(title, map) };
}
