/** The error around the trained network: on a plane in the explorer's views, or along a line. */

import { ContourMap } from "../explorer/contour-map.js";
import { Landscape } from "../explorer/landscape.js";
import { drawPaths, drawStart, only } from "../explorer/overlay.js";
import { h, iconButton, segments, select } from "../shared/dom.js";
import { caption } from "./caption.js";
import { lineChart } from "./line-chart.js";
import { offer } from "./run-bar.js";
import { Survey } from "./survey.js";

const KINDS = { path: "Path's plane", random: "Random plane", line: "Line" };
const MODES = { contours: "Contours", "3d": "3-D" };

/**
 * @param {import("./main.js").Context} context
 * @param {Record<string, any> | null} linked the settings in the page's link
 * @returns {import("./main.js").Part}
 */
export function stage(context, linked) {
  const { session, link, signal } = context;
  const { view: firstView, since, ...firstChoice } = linked ?? { kind: "path", mode: "contours", seed: 0 };
  const choice = { ...firstChoice, other: since === "start" ? null : undefined };
  /** @param {Partial<typeof choice>} changes */
  function choose(changes) {
    Object.assign(choice, changes);
    render();
  }

  const survey = new Survey(paint, signal);
  Object.assign(survey.scene.view, firstView);
  const asExplorer = Object.create(context, {
    session: { value: survey },
    playback: { value: { skipToEnd() {} } },
  });
  const views = { contours: new ContourMap(asExplorer, paint), "3d": new Landscape(asExplorer, paint) };
  views.contours.dragPans = true;
  views.contours.plot.area.ariaLabel = "Contour map. Shift and arrows pan, plus and minus zoom.";
  survey.frame = () => views.contours.frame();
  const [line, words] = [lineChart(context, survey), caption(context, survey, choice)];

  /** The line's other end may be a run, which no link names. */
  function writeLink() {
    const [{ kind, mode, seed, other }, { window, camera }] = [choice, survey.scene.view];
    const cut = { random: { seed }, line: { since: other === null ? "start" : null } }[kind];
    link.write({ kind, ...cut, mode, window: window?.join(), camera: camera?.join() });
  }
  writeLink();

  function paint() {
    writeLink();
    for (const [mode, { element }] of Object.entries(views))
      element.hidden = choice.kind === "line" || mode !== choice.mode || !survey.surface;
    for (const part of [line, words]) part.render();
    const view = views[choice.mode];
    view.element.style.visibility = survey.ground ? "" : "hidden";
    if (view.element.hidden || !survey.ground || !session.run) return;
    view.paintGround();
    const [pen, { path }, { place }] = [view.pen(), survey.surface, session.run];
    // With no loss given, the path lies on the surface, as its shadow should.
    const runs = only(Array(place + 1).fill({ path, loss: [] }), place);
    const pixels = drawPaths(pen, runs, view.project, path.length, false)[place];
    if (choice.kind === "path") drawStart(pen, pixels[0]);
    pen.label("end", pen.around(pixels.at(-1), "end", 12), context.theme.runs[place]);
  }

  const kinds = segments("Cut", KINDS, (kind) => choose({ kind }));
  const modes = segments("View", MODES, (mode) => choose({ mode }));
  const again = h(
    "button",
    { type: "button", onclick: () => choose({ seed: choice.seed + 1 }) },
    "New directions",
  );
  const from = select("The line's other end", {}, (id) => choose({ other: id || null }));
  const zoom = (/** @type {number} */ factor) => survey.surface && views[choice.mode].actions.zoom(factor);
  const tools = h(
    "div",
    { class: "row tools" },
    modes.element,
    iconButton("minus", "Zoom out", () => zoom(1 / 1.4)),
    iconButton("plus", "Zoom in", () => zoom(1.4)),
    iconButton("frame", "Reset the view", () => survey.look({ window: null, camera: null })),
  );

  function render() {
    const { run, runs } = session;
    const { kind, mode, seed } = choice;
    const peers = runs.filter(({ id }) => run.peers.includes(id));
    const other =
      choice.other === null || run.peers.includes(choice.other) ? choice.other : (run.peers[0] ?? null);
    offer(from, [
      ...peers.map(({ id, title }) => [id, `from the end of ${title}`]),
      ["", "from its own start"],
    ]);
    Object.assign(from, { value: other ?? "", hidden: kind !== "line" });
    [again.hidden, tools.hidden] = [kind !== "random", kind === "line"];
    kinds.set(kind);
    modes.set(mode);
    survey.show({ run: run.id, kind, ...{ random: { seed }, line: { other } }[kind] });
    paint();
  }

  const toolbar = h("div", { class: "row toolbar" }, kinds.element, again, from, tools);
  const pictures = h("div", { class: "pictures" }, views.contours.element, views["3d"].element, line.element);
  return {
    element: h("section", { class: "stage" }, toolbar, words.headline, pictures, words.element),
    render,
  };
}
