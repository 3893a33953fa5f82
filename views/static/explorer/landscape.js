/** The surface in 3-D. Plotly draws it once; paths go on a canvas above, so no slider disturbs the camera. */

import { h } from "../shared/dom.js";
import { CENTRE, FIRST_EYE, sidesWithin } from "../shared/framing.js";
import { Pen } from "../shared/pen.js";
import { baseLayout, cleared, drawPlotly, purgePlotly } from "../shared/plot.js";
import { groundColour } from "../shared/theme.js";

const WARM_UP_SIZE = 100;

/** @param {number[]} point */
const named = ([x, y, z]) => ({ x, y, z });

/** @param {number[]} matrix 4 × 4, by columns @param {number[]} vector */
const times = (matrix, vector) =>
  [0, 1, 2, 3].map((row) => vector.reduce((sum, value, column) => sum + matrix[4 * column + row] * value, 0));

export class Landscape {
  #context;
  #repaint;
  #plotly = h("div", { class: "scene" });
  #canvas = h("canvas");
  #painted = [];
  element = h(
    "div",
    { class: "plot landscape", role: "img", "aria-label": "The surface in 3-D" },
    this.#plotly,
    this.#canvas,
  );

  /** @param {import("./context.js").Context} context @param {() => void} repaint */
  constructor(context, repaint) {
    this.#context = context;
    this.#repaint = repaint;
    const observer = new ResizeObserver(() => this.element.clientWidth && repaint());
    observer.observe(this.element);
    context.signal.addEventListener("abort", () => {
      observer.disconnect();
      purgePlotly(this.#plotly);
    });
    const eye = () => context.session.scene.view.camera ?? FIRST_EYE;
    this.actions = {
      /** @param {number} factor */
      zoom: (factor) => context.session.look({ camera: eye().map((at) => Number((at / factor).toFixed(3))) }),
    };
  }

  /** @returns {import("./session.js").Frame} */
  frame({ scene, surface } = this.#context.session) {
    return scene.view.window ?? surface.domain;
  }

  /** Plotly has no public way to project a point, so this reads its scene. A browser test watches over it. */
  get #scene() {
    return this.#plotly._fullLayout?.scene?._scene;
  }

  /** @type {import("./overlay.js").Projection} */
  project = (x, y, error) => {
    const scene = this.#scene;
    if (!scene?.glplot) return [Number.NaN, Number.NaN];
    const { model, view, projection } = scene.glplot.cameraParams;
    const { levels, mesh, title } = this.#context.session.ground;
    const nearest = (at, axis) => Math.round(((at - axis[0]) / (axis.at(-1) - axis[0])) * (axis.length - 1));
    // Where the mesh is not E itself, or E is not known, a point lies on the mesh.
    const onMesh = mesh.errors[nearest(y, mesh.y) * mesh.x.length + nearest(x, mesh.x)];
    const z = Math.max(levels[0], Math.min((title === "E" ? error : null) ?? onMesh, mesh.ceiling));
    const scaled = [x, y, z].map((value, axis) => value * scene.dataScale[axis]);
    const [across, up, , depth] = times(projection, times(view, times(model, [...scaled, 1])));
    if (!(depth > 0)) return [Number.NaN, Number.NaN];
    return [((1 + across / depth) * this.width) / 2, ((1 - up / depth) * this.height) / 2];
  };

  /** The first drawing starts WebGL, which is slow, so a lesson has it done out of sight. @param {any} ground */
  warmUp(ground) {
    if (!this.#painted.length) this.#draw(ground, FIRST_EYE, WARM_UP_SIZE, WARM_UP_SIZE);
  }

  paintGround() {
    const { ground, scene } = this.#context.session;
    this.#draw(ground, scene.view.camera ?? FIRST_EYE, this.element.clientWidth, this.element.clientHeight);
  }

  /** @param {any} ground @param {number[]} eye @param {number} width @param {number} height */
  #draw(ground, eye, width, height) {
    const { theme } = this.#context;
    const wanted = [ground, theme.ink, theme.size, width, height, ...eye];
    if (!ground.mesh || wanted.every((part, i) => part === this.#painted[i])) return;
    const isFirst = !this.#painted.length;
    this.#painted = wanted;
    Object.assign(this, { width, height });
    Object.assign(this.#canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });

    const { x, y, errors, ceiling } = ground.mesh;
    const [low, high] = [ground.levels[0], ground.levels.at(-1)];
    const rows = Array.from(y, (_, row) => Array.from(errors.subarray(row * x.length, (row + 1) * x.length)));
    // Each band has its colour from the map, so its edges show as contours here too.
    const colorscale = Array.from(ground.levels.slice(1), (level, band) => {
      const colour = groundColour(theme, 0.25 + (1.25 * band) / (ground.levels.length - 2));
      return [ground.levels[band], level].map((edge) => [(edge - low) / (high - low), colour]);
    }).flat();
    const quiet = { highlight: false };
    const surface = {
      ...{
        type: "surface",
        x,
        y,
        z: rows,
        colorscale,
        cmin: low,
        cmax: high,
        showscale: false,
        hoverinfo: "skip",
      },
      contours: { x: quiet, y: quiet, z: quiet },
      lighting: { ambient: 0.72, diffuse: 0.45, specular: 0.05 },
    };
    const axis = (text, range) => ({
      title: { text },
      range,
      nticks: 5,
      gridcolor: theme.faint,
      zeroline: false,
      showspikes: false,
    });
    const scene = {
      xaxis: axis("x", ground.frame.slice(0, 2)),
      yaxis: axis("y", ground.frame.slice(2)),
      zaxis: axis("E", [low - 0.01 * (ceiling - low), ceiling]),
      aspectratio: named(sidesWithin(width, height)),
      camera: { eye: named(eye), center: named(CENTRE) },
      dragmode: "turntable",
      hovermode: false,
    };
    const layout = { ...baseLayout(theme), width, height, margin: { l: 0, r: 0, t: 0, b: 0 }, scene };
    drawPlotly(this.#plotly, [surface], layout, { staticPlot: false }).then(() => {
      if (isFirst) this.#follow();
    });
  }

  /** Repaint the paths whenever Plotly repaints the surface, and keep the camera in the scene. */
  #follow() {
    const glplot = this.#scene?.glplot;
    if (!glplot) return;
    const { onrender } = glplot;
    glplot.onrender = () => {
      onrender();
      this.#repaint();
    };
    this.#plotly.on("plotly_relayout", () => {
      const { eye } = this.#scene.getCamera();
      const camera = [eye.x, eye.y, eye.z].map((at) => Number(at.toFixed(3)));
      this.#painted.splice(-3, 3, ...camera);
      this.#context.session.look({ camera });
    });
    this.#repaint();
  }

  pen() {
    return new Pen(cleared(this.#canvas, this.width, this.height), this.#context.theme, this);
  }
}
