/** The picture in the middle: the surface in one of its views, the race on it, and their toolbar. */

import { formatNumber, h, iconButton, segments, setText } from "../shared/dom.js";
import { groundColour } from "../shared/theme.js";
import { ContourMap } from "./contour-map.js";
import { Landscape } from "./landscape.js";
import { drawExplanation } from "./magnifier.js";
import { drawMinima, drawNumbers, drawPaths, drawStart } from "./overlay.js";

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function stage(context) {
  const { session, playback } = context;
  const views = { contours: new ContourMap(context, paint), "3d": new Landscape(context, paint) };
  const current = () => views[session.scene.view.mode];

  session.frame = () => {
    for (const view of Object.values(views)) view.element.hidden = view !== current();
    return current().frame();
  };

  function paint() {
    const { picture, ground } = session;
    if (picture?.scene.view.mode !== session.scene.view.mode) return;
    const view = current();
    view.paintGround();
    const pen = view.pen();
    const isExplained = view === views.contours && !playback.playing && !!picture.explanation;
    const paths = drawPaths(pen, picture.runs, view.project, playback.time, isExplained);
    drawMinima(pen, ground.minima, view.project);
    drawStart(
      pen,
      view.project(...picture.scene.start, picture.runs.find((run) => run.loss.length)?.loss[0]),
    );
    if (isExplained) drawExplanation(pen, session, view.project);
    else drawNumbers(pen, paths);
  }

  const modes = segments("View", { contours: "Contours", "3d": "3-D" }, (mode) => session.look({ mode }));
  const pan = iconButton("move", "Drag to pan (or hold Shift)", () => {
    views.contours.dragPans = !views.contours.dragPans;
    pan.ariaPressed = String(views.contours.dragPans);
  });
  pan.ariaPressed = "false";
  const tools = [
    pan,
    iconButton("minus", "Zoom out", () => current().actions.zoom(1 / 1.4)),
    iconButton("plus", "Zoom in", () => current().actions.zoom(1.4)),
    iconButton("frame", "Reset the view", () => session.look({ window: null, camera: null })),
  ];
  const [lowest, highest, ramp] = [h("span"), h("span"), h("span", { class: "ramp" })];
  const [global, local] = [h("span", {}, "★ global"), h("span", {}, "○ local")];
  const minima = h("span", { class: "row" }, global, local, "minimum");
  const key = h(
    "div",
    { class: "key grow" },
    minima,
    h("span", { class: "row" }, "E", lowest, ramp, highest),
  );
  const toolbar = h("div", { class: "row toolbar" }, modes.element, key, ...tools);

  return {
    element: h("div", { class: "stage" }, toolbar, ...Object.values(views).map((view) => view.element)),
    render() {
      const { ground, scene } = session;
      modes.set(scene.view.mode);
      pan.disabled = scene.view.mode !== "contours";
      global.hidden = !ground.minima.some((minimum) => minimum.is_global);
      local.hidden = ground.minima.every((minimum) => minimum.is_global);
      minima.hidden = !ground.minima.length;
      const [low, high] = [ground.levels[0], ground.levels.at(-1)];
      const digits = 2 + Math.max(0, Math.floor(Math.log10(Math.abs(high) / (high - low))));
      setText(lowest, formatNumber(Math.abs(low) < 1e-3 * (high - low) ? 0 : low, Math.min(digits, 8)));
      setText(highest, formatNumber(high, Math.min(digits, 8)));
      ramp.style.background = `linear-gradient(90deg, ${[0, 1].map((end) => groundColour(context.theme, end))})`;
    },
    animate: paint,
  };
}
