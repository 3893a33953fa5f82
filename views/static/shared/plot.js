/** Plotly axes with canvases on top. Lines that follow a slider go on a canvas, which repaints within a frame. */

import { h, load } from "./dom.js";
import { formatNumber } from "./numbers.js";

/**
 * @typedef {import("./theme.js").Theme} Theme
 * @typedef {{range: [number, number], title?: string, log?: boolean, grid?: boolean}} Axis
 */

/** @type {Promise<unknown> | undefined} */
let plotlyLoaded;

export function loadPlotly() {
  plotlyLoaded ??= load(h("script", { src: new URL("../plotly.js", import.meta.url) }));
  return plotlyLoaded;
}

/**
 * Draw with Plotly. It takes most of a second to load, so the canvases do not wait for it.
 * @param {HTMLElement} element @param {object[]} traces @param {object} layout @param {object} [config]
 */
export async function drawPlotly(element, traces, layout, config = {}) {
  await loadPlotly();
  const quiet = { displayModeBar: false, showSendToCloud: false, staticPlot: true };
  if (element.isConnected) await Plotly.react(element, traces, layout, { ...quiet, ...config });
}

/** @param {HTMLElement} element */
export const purgePlotly = (element) => globalThis.Plotly?.purge(element);

/** The layout that every Plotly chart starts from. @param {Theme} theme */
export const baseLayout = (theme) => ({
  paper_bgcolor: "rgba(0,0,0,0)",
  plot_bgcolor: "rgba(0,0,0,0)",
  font: { family: theme.font, size: 0.92 * theme.size, color: theme.ink },
  showlegend: false,
});

/** @param {Partial<Axis>} axis @param {Theme} theme @param {number} [gaps] the most between its ticks */
export const axisLayout = ({ range, title, log, grid = true }, theme, gaps = 6) => ({
  type: log ? "log" : "linear",
  range: range && (log ? range.map(Math.log10) : [...range]),
  title: { text: title, standoff: 4 },
  showgrid: grid,
  gridcolor: theme.faint,
  zeroline: false,
  ticks: "outside",
  ticklen: 4,
  tickcolor: theme.faint,
  exponentformat: "power",
  minexponent: 4,
  dtick: log && range ? Math.ceil(Math.log10(range[1] / range[0]) / gaps) : undefined,
  nticks: gaps + 1,
});

/**
 * A short log axis may hold a single power of ten, so it is ticked at 1, 2 and 5 times each.
 * @param {Axis} axis @param {number} gaps the most between its ticks
 */
function finerTicks({ range: [low, high], log }, gaps) {
  if (!log || high / low > 100 || low < 1e-3 || high > 1e4) return {};
  const first = 10 ** Math.floor(Math.log10(low));
  const multiples = [1, 2, 5, 10, 20, 50, 100, 200, 500].map((multiple) => multiple * first);
  const tickvals = multiples.filter((value) => value >= low && value <= high);
  if (tickvals.length > gaps + 1) return {};
  return { tickmode: "array", tickvals, ticktext: tickvals.map((value) => formatNumber(value)) };
}

export class Plot {
  width = 0;
  height = 0;
  #axes = h("div", { "aria-hidden": "true" });
  #drawn = "";

  /**
   * @param {object} options
   * @param {string} options.label what the picture shows, for a screen reader
   * @param {{l: number, r: number, t: number, b: number}} options.margin in ems
   * @param {number} [options.layers] canvases, from the bottom up
   * @param {() => void} options.onresize
   * @param {AbortSignal} options.signal
   */
  constructor({ label, margin, layers = 1, onresize, signal }) {
    /** @type {HTMLCanvasElement[]} */
    this.canvases = Array.from({ length: layers }, () => h("canvas"));
    /** The rectangle inside the axes. */
    this.area = h("div", { class: "area", role: "img", "aria-label": label }, ...this.canvases);
    this.area.style.inset = `${margin.t}em ${margin.r}em ${margin.b}em ${margin.l}em`;
    this.element = h("div", { class: "plot" }, this.#axes, this.area);
    this.margin = margin;
    const observer = new ResizeObserver(() => {
      this.measure();
      if (this.area.clientWidth) onresize();
    });
    observer.observe(this.area);
    signal.addEventListener("abort", () => {
      observer.disconnect();
      purgePlotly(this.#axes);
    });
  }

  /** Whether the area takes the pointer and keys, or is only a picture. @param {boolean} isLive @param {string} label */
  setLive(isLive, label) {
    const role = isLive ? "application" : "img";
    if (this.area.role === role && this.area.style.pointerEvents) return;
    Object.assign(this.area, { role, ariaLabel: label });
    this.area.style.pointerEvents = isLive ? "auto" : "none";
    if (isLive) this.area.tabIndex = 0;
    else this.area.removeAttribute("tabindex");
  }

  /** Fit the canvases to the area. */
  measure() {
    const { clientWidth: width, clientHeight: height } = this.area;
    if (!width || !height || (width === this.width && height === this.height)) return;
    Object.assign(this, { width, height });
    for (const canvas of this.canvases) {
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    }
  }

  /** Costs nothing when the axes are as before. @param {Axis} x @param {Axis} y @param {Theme} theme */
  setAxes(x, y, theme) {
    this.toX = scale(x, 0, this.width);
    this.toY = scale(y, this.height, 0);
    const wanted = JSON.stringify([x, y, this.width, this.height, theme.ink, theme.size]);
    if (wanted === this.#drawn || !this.width) return;
    this.#drawn = wanted;
    const margin = Object.fromEntries(
      Object.entries(this.margin).map(([side, ems]) => [side, ems * theme.size]),
    );
    const gaps = Math.max(1, Math.min(6, Math.floor(this.height / (1.4 * theme.size))));
    const layout = {
      ...baseLayout(theme),
      width: this.width + margin.l + margin.r,
      height: this.height + margin.t + margin.b,
      margin: { ...margin, autoexpand: false },
      xaxis: axisLayout(x, theme),
      yaxis: { ...axisLayout(y, theme, gaps), ...finerTicks(y, gaps) },
    };
    drawPlotly(this.#axes, [], layout);
  }

  /** Wipe a canvas. @param {number} [layer] @returns {CanvasRenderingContext2D} its context, in CSS pixels */
  clear(layer = 0) {
    return cleared(this.canvases[layer], this.width, this.height);
  }
}

/** @param {HTMLCanvasElement} canvas @param {number} width @param {number} height in CSS pixels */
export function cleared(canvas, width, height) {
  const context = canvas.getContext("2d");
  context.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
  context.clearRect(0, 0, width, height);
  Object.assign(context, { lineJoin: "round", lineCap: "round", globalAlpha: 1 });
  return context;
}

/** @param {Axis} axis @param {number} from @param {number} to @returns {(value: number) => number} */
function scale({ range, log }, from, to) {
  const warp = log ? (/** @type {number} */ value) => Math.log10(Math.max(value, 1e-300)) : Number;
  const [low, high] = range.map((end) => warp(end));
  return (value) => from + ((warp(value) - low) / (high - low)) * (to - from);
}
