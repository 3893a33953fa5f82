/** The surface from above: bands of height on one canvas, and the paths on another. */

import { paintBands } from "../shared/bands.js";
import { widened } from "../shared/framing.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";
import { groundColour } from "../shared/theme.js";
import { listenToGestures } from "./gestures.js";

/** @typedef {import("./session.js").Frame} Frame */

const MAX_ZOOM = 1e7;
const LABEL = "Contour map.";
const GESTURES = "Arrow keys move the start, Shift and arrows pan, plus and minus zoom.";

/** Round to what a thousandth of `span` needs, to keep links short. @param {number} value @param {number} span */
export const roundFor = (value, span) =>
  Number(value.toFixed(Math.max(0, Math.min(40, 3 - Math.floor(Math.log10(span))))));

export class ContourMap {
  dragPans = false;
  #context;
  #painted = [];

  /** @param {import("./context.js").Context} context @param {() => void} repaint */
  constructor(context, repaint) {
    const { session, playback, signal } = context;
    this.#context = context;
    const onresize = () => {
      repaint();
      session.redraw();
    };
    const margin = { l: 3.2, r: 0.6, t: 0.4, b: 2.75 };
    this.plot = new Plot({ label: LABEL, margin, layers: 2, onresize, signal });
    this.element = this.plot.element;

    const place = (/** @type {number} */ x, /** @type {number} */ y) => {
      const [x0, x1, y0, y1] = this.frame();
      const [across, down] = [x / this.plot.width, y / this.plot.height].map((at) =>
        Math.min(1, Math.max(0, at)),
      );
      const start = [roundFor(x0 + across * (x1 - x0), x1 - x0), roundFor(y1 - down * (y1 - y0), y1 - y0)];
      playback.skipToEnd();
      session.edit((scene) => Object.assign(scene, { start }));
    };
    /** @param {(frame: Frame, width: number, height: number) => Frame} move */
    const reframe = (move) => {
      const [x0, x1, y0, y1] = move(this.frame(), this.plot.width, this.plot.height);
      const zoom = (session.surface.domain[1] - session.surface.domain[0]) / (x1 - x0);
      if (zoom > MAX_ZOOM || zoom < 1e-3) return;
      const window = [x0, x1, y0, y1].map((edge, i) => roundFor(edge, (i < 2 ? x1 - x0 : y1 - y0) / 10));
      session.look({ window });
      repaint();
    };
    /** @type {import("./gestures.js").MapActions} */
    this.actions = {
      place,
      dragPans: () => this.dragPans,
      nudge: (dx, dy) =>
        place(this.plot.toX(session.scene.start[0]) + dx, this.plot.toY(session.scene.start[1]) + dy),
      pan: (dx, dy) =>
        reframe(([x0, x1, y0, y1], width, height) => {
          const [right, up] = [(-dx / width) * (x1 - x0), (dy / height) * (y1 - y0)];
          return [x0 + right, x1 + right, y0 + up, y1 + up];
        }),
      zoom: (factor, x = this.plot.width / 2, y = this.plot.height / 2) =>
        reframe((frame, width, height) => {
          const [x0, x1, y0, y1] = frame;
          const fixed = [x0 + (x / width) * (x1 - x0), y1 - (y / height) * (y1 - y0)];
          return frame.map((edge, i) => fixed[i >> 1] + (edge - fixed[i >> 1]) / factor);
        }),
    };
    listenToGestures(this.plot.area, this.actions);
  }

  /** @param {boolean} isLive */
  offerGestures(isLive) {
    this.plot.setLive(isLive, isLive ? `${LABEL} ${GESTURES}` : LABEL);
  }

  /** The part of the plane on screen. @returns {Frame} */
  frame({ scene, surface } = this.#context.session) {
    this.plot.measure();
    return widened(scene.view.window ?? surface.domain, this.plot);
  }

  /** @type {import("./overlay.js").Projection} */
  project = (x, y) => [this.plot.toX(x), this.plot.toY(y)];

  paintGround() {
    const { theme } = this.#context;
    const frame = this.frame();
    const weights = this.#context.session.surface.data?.weights;
    const [x, y] = weights ? [`x: ${weights[0]}`, `y: ${weights[1]}`] : "xy";
    const wanted = [this.content, x, y, theme.ink, theme.size, this.plot.width, this.plot.height, ...frame];
    if (wanted.every((part, i) => part === this.#painted[i])) return;
    this.#painted = wanted;
    const axis = (title, range) => ({ title, range, grid: false });
    this.plot.setAxes(axis(x, frame.slice(0, 2)), axis(y, frame.slice(2)), theme);

    this.paintContent(this.plot.clear(0));
  }

  /** What `paintContent` shows. It is painted again only when this is another object. */
  get content() {
    return this.#context.session.ground;
  }

  /** @param {CanvasRenderingContext2D} context */
  paintContent(context) {
    const { session, theme } = this.#context;
    // Hatching would flash at the edges while a wider frame waits for its contours.
    const [x0, x1, y0, y1] = session.ground.frame;
    const [[left, top], [right, bottom]] = [this.project(x0, y1), this.project(x1, y0)];
    context.fillStyle = groundColour(theme, 1);
    context.fillRect(0, 0, this.plot.width, this.plot.height);
    context.clearRect(left, top, right - left, bottom - top);
    paintBands(context, session.ground, this.project, theme);
  }

  pen() {
    return new Pen(this.plot.clear(1), this.#context.theme, this.plot);
  }
}
