/** Every start, coloured by the minimum that it ends in and shaded by the steps that it takes. */

import { h, setText } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { ContourMap } from "./contour-map.js";
import { alone, blend, keyEntry, mapFeed, paintCells, stepScale, unfinishedColour } from "./map-feed.js";

const [UNFINISHED, DIVERGED] = [-1, -2];
const GOLDEN_ANGLE = 137.5;

/** Neighbours in the list of minima get far-apart hues. @param {number} ending @param {boolean} dark */
function hueOf(ending, dark) {
  const hue = ((ending < 0 ? 20 - 160 * ending : 50 + GOLDEN_ANGLE * ending) * Math.PI) / 180;
  const [middle, swing] = dark ? [112, 44] : [208, 42];
  return [0, 1, 2].map((channel) => middle + swing * Math.cos(hue - (2 * Math.PI * channel) / 3));
}

/** @param {import("../shared/theme.js").Theme} theme */
export const basinKey = (theme) => [
  keyEntry(
    `linear-gradient(90deg, ${[0, 1].map((slow) => `rgb(${shaded(hueOf(0, theme.dark), slow)})`)})`,
    "few to many steps",
  ),
  keyEntry(`rgb(${unfinishedColour(theme)})`, "unfinished"),
  keyEntry("var(--hatching)", "diverges"),
];

/** @param {number[]} colour @param {number} slowness */
const shaded = (colour, slowness) => blend(colour, [0, 0, 0], 0.42 * slowness);

/** @param {string} title the method's @param {any} map */
export const basinCaption = (title, map) =>
  map?.global_share == null
    ? title
    : `${title}: ${Math.round(100 * map.global_share)}% reach a global minimum`;

/**
 * @param {CanvasRenderingContext2D} context @param {any} map a reply to "basin-map"
 * @param {import("./overlay.js").Projection} project @param {import("../shared/theme.js").Theme} theme
 */
export function paintBasins(context, map, project, theme) {
  const { size, ending, steps, frame } = map;
  const { share } = stepScale(
    [...steps].filter((_, cell) => ending[cell] >= 0 || ending[cell] < DIVERGED),
    0.02,
  );
  const hues = new Map([...new Set(ending)].map((each) => [each, hueOf(each, theme.dark)]));
  const colourOf = (/** @type {number} */ cell) => {
    if (ending[cell] === DIVERGED) return null;
    if (ending[cell] === UNFINISHED) return unfinishedColour(theme);
    return shaded(hues.get(ending[cell]), share(steps[cell]));
  };
  const [[left, bottom], [right, top]] = [project(frame[0], frame[2]), project(frame[1], frame[3])];
  paintCells(context, size, size, colourOf, [left, top, right, bottom]);

  // Borders tell basins apart without their colours.
  const [width, height] = [(right - left) / size, (bottom - top) / size];
  context.fillStyle = theme.dark ? "rgba(255,255,255,0.4)" : "rgba(0,0,0,0.45)";
  for (let cell = 0; cell < size * size; cell++) {
    const [x, y] = [left + width * (cell % size), bottom - height * Math.floor(cell / size)];
    if (cell % size && ending[cell] !== ending[cell - 1]) context.fillRect(x, y - height, 1, height);
    if (cell >= size && ending[cell] !== ending[cell - size]) context.fillRect(x, y, width, 1);
  }
}

export class BasinMap extends ContourMap {
  /** The run whose basins these are. */
  run = 0;
  #map = null;
  /** The description of the surface that was mapped. */
  #surface = null;
  #openings = 0;
  #title = h("span");
  #request;
  #context;

  /** @param {import("./context.js").Context} context @param {() => void} repaint */
  constructor(context, repaint) {
    super(context, repaint);
    this.#context = context;
    this.#request = mapFeed(context, "basin-map", (map) => {
      this.#map = map;
      repaint();
    });
    this.caption = h("figcaption", { class: "row" }, h("span"), this.#title);
    this.element = h("figure", { class: "basins" }, this.caption, this.plot.element);
  }

  /** @param {number} run */
  follow(run) {
    const { session, theme } = this.#context;
    if (this.#surface !== session.surface) [this.#map, this.#openings] = [null, this.#openings + 1];
    [this.run, this.#surface] = [run, session.surface];
    this.caption.firstChild.replaceChildren(swatch(run, theme.runs[run]));
    const scene = { ...alone(session.picture.scene, run), start: null };
    const request = { scene, run: 0, frame: this.frame() };
    this.#request(request, [request, this.#openings]);
  }

  /** The contours stand in until there is a map to show. */
  get content() {
    return (!this.#context.isVeiled && this.#map) || super.content;
  }

  /** @param {CanvasRenderingContext2D} context */
  paintContent(context) {
    const { session, theme } = this.#context;
    const map = this.content === this.#map ? this.#map : null;
    const { title } = session.rule(session.picture.scene.optimizers[this.run].name);
    setText(this.#title, map?.refusal ?? basinCaption(title, map));
    if (!map || map.refusal) return super.paintContent(context);
    paintBasins(context, map, this.project, theme);
  }
}
