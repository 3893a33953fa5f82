/** The one picture behind every export: a title, the ground, the race on it and a legend. */

import { drawFlock } from "../explorer/flocks.js";
import { drawDomain, drawMinima, drawNumbers, drawPaths, drawStart, only } from "../explorer/overlay.js";
import { Pen } from "../shared/pen.js";
import { cleared } from "../shared/plot.js";
import { flatView } from "./flat.js";
import { paintLegend } from "./legend.js";
import { reliefView } from "./relief.js";
import { numberText, Writer } from "./writing.js";

/**
 * @typedef {import("./reel.js").Reel} Reel
 *
 * @typedef {object} View a way to look at the ground
 * @property {import("../explorer/overlay.js").Projection} project
 * @property {(height: number) => number} shadeOf from a band's place, 0 to 1, to its place in the theme's ground
 * @property {(pen: Pen) => void} paintGround
 * @property {(pen: Pen, writer: Writer) => void} paintAxes
 */

export const SHEET = { width: 1280, height: 720 };
export const PLOT = { left: 104, top: 88, width: 760, height: 564 };
const LEGEND = { left: 892, top: 88, width: 362, height: 612 };
const MARGIN = 26;

export class Sheet {
  #reel;
  #image;
  /** What was last painted under the race, kept for the next frame. */
  #backdrop = { canvas: document.createElement("canvas"), ground: null, paintRace: null };

  /** @param {Reel} reel @param {HTMLImageElement} [image] of its basins */
  constructor(reel, image) {
    [this.#reel, this.#image] = [reel, image];
  }

  /** @param {Reel} reel */
  static async of(reel) {
    const image = reel.basins && Object.assign(new Image(), { src: reel.basins.source });
    await image?.decode();
    return new Sheet(reel, image);
  }

  /** @param {CanvasRenderingContext2D} context in the units of SHEET @param {number} time in steps */
  paint(context, time) {
    const moment = this.#momentAt(time);
    this.#paintBackdrop(context, moment.ground)(context, moment.time);
  }

  /** Fill a canvas of any size, quickly enough for a film. @param {HTMLCanvasElement} canvas @param {number} time */
  show(canvas, time) {
    const [moment, kept] = [this.#momentAt(time), this.#backdrop];
    if (kept.ground !== moment.ground || kept.canvas.width !== canvas.width) {
      Object.assign(kept.canvas, { width: canvas.width, height: canvas.height });
      kept.paintRace = this.#paintBackdrop(cleared(kept.canvas, SHEET.width, SHEET.height), moment.ground);
      kept.ground = moment.ground;
    }
    const context = cleared(canvas, SHEET.width, SHEET.height);
    context.drawImage(kept.canvas, 0, 0, SHEET.width, SHEET.height);
    kept.paintRace(context, moment.time);
  }

  /** A changing ground is held for some steps only, so the race waits at one until the next. @param {number} time */
  #momentAt(time) {
    const { grounds, deforms } = this.#reel;
    const passed = grounds.filter(({ step }, i) => step <= time || !i);
    const [{ step }, { ground }] = [passed.at(-1), passed.findLast((held) => held.ground)];
    return { ground, time: deforms ? Math.min(time, step + 0.999) : time };
  }

  /** @param {CanvasRenderingContext2D} context @param {any} ground @returns a painter of whatever moves on this ground */
  #paintBackdrop(context, ground) {
    const reel = this.#reel;
    const { theme, captions } = reel;
    const view = ground.mesh ? reliefView(reel, ground, PLOT) : flatView(reel, ground, PLOT, this.#image);
    const writer = new Writer(context, theme);
    context.fillStyle = theme.paper;
    context.fillRect(0, 0, SHEET.width, SHEET.height);
    const room = SHEET.width - 2 * MARGIN;
    writer.write(captions.title, MARGIN, captions.subtitle ? 32 : 44, { size: 30, bold: true, room });
    writer.write(captions.subtitle, MARGIN, 65, { room: LEGEND.left - 2 * MARGIN });
    this.#within(context, PLOT, true, view.paintGround);
    this.#within(context, PLOT, false, (pen) => view.paintAxes(pen, writer));
    const writeVerdicts = this.#within(context, LEGEND, false, (pen) =>
      paintLegend(pen, writer, reel, ground, view.shadeOf),
    );

    return (/** @type {CanvasRenderingContext2D} */ over, /** @type {number} */ time) => {
      const later = new Writer(over, theme);
      this.#within(over, PLOT, true, (pen) => this.#paintRace(pen, view.project, ground, time));
      this.#within(over, LEGEND, false, () => writeVerdicts(later, time));
      if (time < reel.end) later.write(this.#counterAt(time), SHEET.width - MARGIN, 65, { align: "right" });
    };
  }

  /** @param {Pen} pen @param {View["project"]} project @param {any} ground @param {number} time */
  #paintRace(pen, project, ground, time) {
    const { runs: all, basins, view, boxes, start } = this.#reel;
    const runs = basins ? only(all, view.selected) : all;
    for (const { frame } of ground.mesh ? [] : boxes) drawDomain(pen, frame, project);
    runs.forEach(({ flocks = [] }, run) => {
      for (const flock of flocks) drawFlock(pen, flock, run, project, time);
    });
    const paths = drawPaths(pen, runs, project, time, false);
    drawMinima(pen, ground.minima, project);
    drawStart(pen, project(...start));
    drawNumbers(pen, paths);
  }

  /** @param {number} time */
  #counterAt(time) {
    const { runs, view, end } = this.#reel;
    const [step, [symbol, values]] = [Math.floor(time), runs[view.selected].gauge ?? []];
    const value = values?.[Math.min(step, values.length - 1)];
    return `${Number.isFinite(value) ? `${symbol} = ${numberText(value, 3)}, ` : ""}step ${step} of ${end}`;
  }

  /** Paint from a box's corner. @param {CanvasRenderingContext2D} context @param {typeof PLOT} box @param {boolean} isCut @param {(pen: Pen) => any} paint */
  #within(context, box, isCut, paint) {
    context.save();
    context.translate(box.left, box.top);
    if (isCut) {
      context.beginPath();
      context.rect(0, 0, box.width, box.height);
      context.clip();
    }
    const result = paint(new Pen(context, this.#reel.theme, box));
    context.restore();
    return result;
  }
}
