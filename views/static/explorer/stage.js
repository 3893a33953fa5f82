/** The picture in the middle: the surface in one of its views, the race on it, and their toolbar. */

import { h, iconButton, segments } from "../shared/dom.js";
import { BasinMap } from "./basins.js";
import { ContourMap } from "./contour-map.js";
import { drawFlock } from "./flocks.js";
import { Landscape } from "./landscape.js";
import { drawExplanation } from "./magnifier.js";
import { drawDomain, drawMinima, drawNumbers, drawPaths, drawStart, only } from "./overlay.js";
import { stageKey } from "./stage-key.js";

const MODES = { contours: "Contours", "3d": "3-D", basins: "Basins" };

/**
 * @param {import("./context.js").Context} context
 * @param {...HTMLElement} extras for the end of the toolbar
 */
export function stage(context, ...extras) {
  const { session, playback } = context;
  const [contours, landscape] = [new ContourMap(context, paint), new Landscape(context, paint)];
  const basins = [new BasinMap(context, paint), new BasinMap(context, paint)];
  const views = [contours, landscape, ...basins];

  /** The views on screen. */
  function shown() {
    const { view, optimizers } = session.scene;
    if (view.mode === "basins") return basins.slice(0, optimizers[view.beside] ? 2 : 1);
    return [view.mode === "3d" ? landscape : contours];
  }

  session.frame = () => {
    for (const view of views) view.element.hidden = !shown().includes(view);
    return shown()[0].frame();
  };

  function paint() {
    const { picture, ground } = session;
    if (picture?.scene.view.mode !== session.scene.view.mode) return;
    for (const view of shown()) {
      view.paintGround();
      const [pen, { project }] = [view.pen(), view];
      const runs = view instanceof BasinMap ? only(picture.runs, view.run) : picture.runs;
      const isExplained =
        view === contours && !playback.playing && !context.isVeiled && !!picture.explanation;
      if (view !== landscape && runs.some((run) => run.is_fenced))
        drawDomain(pen, session.surface.domain, project);
      const box = session.surface.data?.starting_box;
      if (box && view !== landscape) drawDomain(pen, box, project);
      for (const [index, run] of runs.entries()) {
        for (const flock of run.flocks ?? []) drawFlock(pen, flock, index, project, playback.time);
      }
      const paths = drawPaths(pen, runs, project, playback.time, isExplained, !context.isVeiled);
      drawMinima(pen, ground.minima, project);
      drawStart(pen, project(...picture.scene.start));
      if (isExplained) drawExplanation(pen, session, project);
      else drawNumbers(pen, paths);
    }
  }

  const modes = segments("View", MODES, (mode) => session.look({ mode }));
  const pan = iconButton("move", "Drag to pan (or hold Shift)", () => {
    const dragPans = !contours.dragPans;
    for (const view of [contours, ...basins]) view.dragPans = dragPans;
    pan.ariaPressed = String(dragPans);
  });
  pan.ariaPressed = "false";
  const tools = [
    pan,
    iconButton("minus", "Zoom out", () => shown()[0].actions.zoom(1 / 1.4)),
    iconButton("plus", "Zoom in", () => shown()[0].actions.zoom(1.4)),
    iconButton("frame", "Reset the view", () => session.look({ window: null, camera: null })),
  ];
  const beside = h("select", { "aria-label": "Second basin map" });
  beside.addEventListener("change", () =>
    session.look({ beside: beside.value ? Number(beside.value) : null }),
  );
  let offered = "";

  function offerSecondMaps() {
    const { optimizers, view } = session.picture.scene;
    const titles = optimizers.map(({ name }, run) => `beside ${run + 1} ${session.rule(name).title}`);
    if (offered !== titles.join()) {
      offered = titles.join();
      const options = titles.map((title, run) => h("option", { value: run }, title));
      beside.replaceChildren(h("option", { value: "" }, "alone"), ...options);
    }
    beside.value = optimizers[view.beside] ? view.beside : "";
  }

  const key = stageKey(context);
  const toolbar = h(
    "div",
    { class: "row toolbar" },
    modes.element,
    h("span", { class: "grow" }, beside),
    ...tools,
    ...extras,
  );
  const pictures = h("div", { class: "pictures" }, ...views.map((view) => view.element));
  return {
    element: h("div", { class: "stage" }, toolbar, key.element, pictures),
    warmUp: (/** @type {any} */ ground) => landscape.warmUp(ground),
    frameFor: (opened) => (opened.scene.view.mode === "3d" ? landscape : contours).frame(opened),
    render() {
      for (const view of [contours, ...basins]) view.offerGestures(context.allows("start"));
      const { view, optimizers } = session.picture.scene;
      modes.set(view.mode);
      pan.disabled = view.mode === "3d";
      beside.hidden = view.mode !== "basins";
      key.render();
      if (view.mode !== "basins") return;
      offerSecondMaps();
      basins[0].follow(view.selected);
      if (optimizers[view.beside]) basins[1].follow(view.beside);
    },
    animate() {
      paint();
      key.animate();
    },
  };
}
