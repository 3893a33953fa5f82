/** The data points with the selected run's fit, and the hand that moves, adds and removes them. */

import { CROSS, shapeOf } from "../shared/markers.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";
import { roundFor } from "./contour-map.js";
import { ARROWS } from "./gestures.js";
import { paintCells } from "./map-feed.js";
import { pixelsOf } from "./overlay.js";
import { edit } from "./scene-controls.js";

/** @typedef {import("../shared/pen.js").Pixel} Pixel */

const [CIRCLE, SQUARE] = [shapeOf(0), shapeOf(1)];
const REACH = { mouse: 13, pen: 13, touch: 24 };
const NUDGE = 4;
const LABEL = "Data points.";
const GESTURES =
  "Space chooses the next one, arrows move it, Enter adds one, Delete removes it, " +
  "and C changes its class.";

/** Plotly reads some HTML in titles, and a column's name is the user's text. @param {string} text */
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

export class DataSheet {
  /** The index of the point that the buttons and keys act on. @type {number | null} */
  chosen = null;
  #context;
  #onchoose;
  #isDragging = false;

  /** @param {import("./context.js").Context} context @param {() => void} onchoose */
  constructor(context, onchoose) {
    this.#context = context;
    this.#onchoose = onchoose;
    const margin = { l: 3.2, r: 0.6, t: 0.4, b: 2.75 };
    this.plot = new Plot({ label: LABEL, margin, onresize: () => this.paint(), signal: context.signal });
    const { area } = this.plot;
    area.addEventListener("pointerdown", (event) => this.points && !event.button && this.#grab(event));
    area.addEventListener("pointermove", (event) => {
      if (this.#isDragging) this.#move(this.#pixelOf(event));
      else area.style.cursor = !this.points ? "default" : this.#pointAt(event) === null ? "copy" : "grab";
    });
    area.addEventListener("lostpointercapture", () => {
      this.#isDragging = false;
    });
    area.addEventListener("contextmenu", (event) => {
      if (!this.points || event.pointerType === "touch") return;
      event.preventDefault();
      this.#choose(this.#pointAt(event));
      this.remove();
    });
    area.addEventListener("keydown", (event) => this.#press(event));
  }

  /** Those that can be edited. A table's cannot, since they would end up in the link. @returns {number[][] | null} */
  get points() {
    return this.#context.allows("points") ? this.#context.session.scene.points : null;
  }

  offerGestures() {
    this.plot.setLive(!!this.points, this.points ? `${LABEL} ${GESTURES}` : LABEL);
  }

  get #about() {
    return this.#context.session.surface.data;
  }

  remove() {
    if (!this.points[this.chosen]) return;
    if (this.points.length === 1) return this.#context.session.tell("A surface needs at least one point.");
    this.#edit((points) => points.splice(this.chosen, 1));
    this.#choose(null);
  }

  changeClass() {
    const point = this.points[this.chosen];
    if (point && this.#about.classifies) this.#edit(() => point.push(point.pop() < 0.5 ? 1 : 0));
  }

  /** @param {(points: number[][]) => void} change */
  #edit(change) {
    edit(this.#context, (scene) => change(scene.points));
  }

  /** @param {number | null} index */
  #choose(index) {
    this.chosen = index;
    this.#onchoose();
    this.paint();
  }

  /** @param {number} x @param {number} y @returns {Pixel} */
  #project = (x, y) => [this.plot.toX(x), this.plot.toY(y)];

  /** @param {MouseEvent} event @returns {Pixel} */
  #pixelOf({ clientX, clientY }) {
    const { left, top } = this.plot.area.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {PointerEvent} event @returns {number | null} */
  #pointAt(event) {
    const [x, y] = this.#pixelOf(event);
    const gaps = this.points.map(([u, t]) => Math.hypot(this.plot.toX(u) - x, this.plot.toY(t) - y));
    const least = Math.min(...gaps);
    return least <= (REACH[event.pointerType] ?? REACH.mouse) ? gaps.indexOf(least) : null;
  }

  /** The first two numbers of a point at this pixel. @param {Pixel} pixel */
  #placeOf([x, y]) {
    const { sheet, classifies, inputs } = this.#about;
    const [across, up] = [x / this.plot.width, 1 - y / this.plot.height].map((share, axis) => {
      const [low, high] = sheet.slice(2 * axis);
      const value = low + Math.min(0.995, Math.max(0.005, share)) * (high - low);
      return roundFor(value, high - low);
    });
    return [across, classifies && inputs === 1 ? Number(up >= 0.5) : up];
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    const index = this.#pointAt(event);
    if (index !== null) this.#choose(index);
    else if (!this.#add(this.#pixelOf(event))) return;
    this.#isDragging = true;
    this.plot.area.setPointerCapture(event.pointerId);
  }

  /** With two inputs, a new point takes the class of the chosen one. @param {Pixel} pixel */
  #add(pixel) {
    const { most_points, inputs } = this.#about;
    if (this.points.length >= most_points) {
      this.#context.session.tell(`A surface takes at most ${most_points} points. Remove one first.`);
      return false;
    }
    const target = inputs === 2 ? [this.points[this.chosen]?.[2] ?? 1] : [];
    this.#edit((points) => points.push([...this.#placeOf(pixel), ...target]));
    this.#choose(this.points.length - 1);
    return true;
  }

  /** @param {Pixel} pixel */
  #move(pixel) {
    this.#edit((points) => points[this.chosen]?.splice(0, 2, ...this.#placeOf(pixel)));
  }

  /** @param {number} dx @param {number} dy */
  #nudge(dx, dy) {
    if (!this.points[this.chosen]) return this.#choose(0);
    const [x, y] = this.#project(...this.points[this.chosen]);
    // A class has no values in between, so one press takes a point all the way.
    const rise = this.#about.classifies && this.#about.inputs === 1 ? this.plot.height : NUDGE;
    this.#move([x + NUDGE * dx, y + rise * dy]);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!this.points || event.ctrlKey || event.metaKey || event.altKey) return;
    const { length } = this.points;
    const keys = {
      " ": () => this.#choose(((this.chosen ?? -1) + (event.shiftKey ? length - 1 : 1) + length) % length),
      Enter: () => this.#add([this.plot.width / 2, this.plot.height / 2]),
      Delete: () => this.remove(),
      Backspace: () => this.remove(),
      c: () => this.changeClass(),
    };
    const act = ARROWS[event.key] ? () => this.#nudge(...ARROWS[event.key]) : keys[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  paint() {
    const { session, theme } = this.#context;
    const { data, scene } = session.picture ?? {};
    this.plot.measure();
    if (!data || !this.#about || !this.plot.width) return;
    const [x, y] = this.#about.titles.map((title, axis) => ({
      title: asText(title),
      range: this.#about.sheet.slice(2 * axis, 2 * axis + 2),
    }));
    this.plot.setAxes(x, y, theme);
    const pen = new Pen(this.plot.clear(), theme, this.plot);
    const colour = theme.runs[scene.view.selected];
    if (data.shades) this.#shade(pen, data.shades, colour);
    else this.#drawMisses(pen, data, colour);
    for (const line of data.lines) pen.line(pixelsOf(line, this.#project), colour, 3);
    this.#drawPoints(pen, data, scene.surface.settings.outlier, colour);
  }

  /** The more like class 1 the output, the more of the run's colour. @param {Pen} pen @param {Float64Array} shades @param {string} colour */
  #shade({ context, width, height }, shades, colour) {
    const side = Math.sqrt(shades.length);
    const rgb = colour.match(/\w\w/g).map((pair) => Number.parseInt(pair, 16));
    const tint = (cell) => [...rgb, 110 * Math.min(1, Math.max(0, shades[cell] || 0))];
    paintCells(context, side, side, tint, [0, 0, width, height], true);
  }

  /** A stick from each case to the fit. @param {Pen} pen @param {any} data @param {string} colour */
  #drawMisses(pen, { points, answers, batch }, colour) {
    pen.context.globalAlpha = 0.55;
    for (const [index, [u, t]] of points.entries()) {
      if (!batch || batch.includes(index))
        pen.line(
          [this.#project(u, t), this.#project(u, answers[index])],
          colour,
          points.length > 40 ? 0.8 : 1.5,
        );
    }
    pen.context.globalAlpha = 1;
  }

  /** @param {Pen} pen @param {any} data @param {boolean} hasOutlier @param {string} colour */
  #drawPoints(pen, { points, batch }, hasOutlier, colour) {
    const { ink, paper } = pen.theme;
    const pixels = points.map(([x, y]) => this.#project(x, y));
    const radius = points.length > 40 ? 3 : 5.5;
    for (const [index, pixel] of pixels.entries()) {
      const isEmpty = points[index][2] < 0.5;
      const isOutlier = hasOutlier && index === points.length - 1;
      pen.context.globalAlpha = batch && !batch.includes(index) ? 0.35 : 1;
      const style = isEmpty ? { fill: paper, edge: ink, edgeWidth: 2 } : { fill: ink };
      pen.shapes([pixel], isOutlier ? CROSS : isEmpty ? SQUARE : CIRCLE, isOutlier ? 8 : radius, style);
      if (isOutlier) pen.label("outlier", pen.around(pixel, "outlier"), ink);
    }
    pen.context.globalAlpha = 1;
    const ring = (indices, edge, gap) =>
      pen.shapes(
        indices.map((index) => pixels[index]),
        CIRCLE,
        radius + gap,
        { edge, edgeWidth: 2.2 },
      );
    ring(batch ?? [], colour, 3);
    if (this.points?.[this.chosen] && pixels[this.chosen]) ring([this.chosen], ink, 6);
  }
}
