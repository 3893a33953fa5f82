/** The right side of a sheet: each run with its settings and verdict, and what the marks mean. */

import { FLOCK_SIGNS } from "../explorer/flocks.js";
import { drawMinima } from "../explorer/overlay.js";
import { shapeOf } from "../shared/markers.js";
import { groundColour } from "../shared/theme.js";
import { hasGaps } from "./flat.js";
import { numberText } from "./writing.js";

/**
 * @typedef {import("./reel.js").Reel} Reel
 * @typedef {import("./sheet.js").View["shadeOf"]} Shading
 * @typedef {import("./writing.js").Writer} Writer
 * @typedef {import("../shared/pen.js").Pen} Pen
 */

const LEADING = 1.22;
const SIZES = [23, 21, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9];
const KEY_SIZE = 17;
const RAMP_HEIGHT = 68;

/** @param {Reel} reel @param {any} ground @returns {string[]} */
function keyOf({ runs, view, basins, boxes }, ground) {
  const { mesh } = ground;
  const marks = [
    ...(runs[view.selected].flocks ?? []).map(({ kind, label }) => label && `${FLOCK_SIGNS[kind]} ${label}`),
    ...(mesh ? [] : boxes.map(({ meaning }) => `dashed: ${meaning}`)),
    !mesh && !basins && hasGaps(ground) && "hatched: E is undefined",
  ];
  const colours =
    "A start's colour is the minimum that it ends in, darker for more steps. Grey: unfinished. Hatched: diverges.";
  // No line breaks between a mark and its meaning.
  const entries = marks.filter(Boolean).map((mark) => `${mark.replaceAll(" ", "\u00a0")}\u00a0\u00a0`);
  return [entries.join(" "), ...(basins ? [`${basins.caption}.`, colours] : [])];
}

/** @param {Pen} pen @param {Writer} writer @param {{is_global: boolean}[]} minima @param {number} y */
function paintMinimaKey(pen, writer, minima, y) {
  const kinds = [true, false].flatMap((wanted) => minima.find(({ is_global }) => is_global === wanted) ?? []);
  for (const [place, minimum] of kinds.entries()) {
    const x = (place * pen.width) / 2;
    drawMinima(pen, [minimum], () => [x + 9, y]);
    writer.write(`${minimum.is_global ? "global" : "local"} minimum`, x + 26, y, { size: KEY_SIZE });
  }
}

/** The bands' colours, with the heights at its ends and in its middle. @param {Writer} writer @param {any} ground @param {Shading} shadeOf @param {number} top @param {number} width */
function paintRamp(writer, { levels, title }, shadeOf, top, width) {
  const { context, theme } = writer;
  const [bands, low, high] = [levels.length - 1, levels[0], levels.at(-1)];
  writer.write(title === "E" ? "error E" : title, 0, top + 14, { size: KEY_SIZE, room: width });
  for (let band = 0; band < bands; band++) {
    context.fillStyle = groundColour(theme, shadeOf(band / (bands - 1)));
    context.fillRect((band * width) / bands, top + 28, width / bands + 0.5, 16);
  }
  const middle = levels[bands / 2];
  // Enough digits to tell the three apart, however far from zero they lie.
  const digits = Math.min(9, 2 + Math.max(0, Math.floor(Math.log10(Math.abs(middle) / (middle - low)) || 0)));
  const labels = { left: Math.abs(low) < 0.01 * (middle - low) ? 0 : low, center: middle, right: high };
  for (const [place, [align, level]] of Object.entries(labels).entries())
    writer.write(numberText(level, digits), (place * width) / 2, top + 58, {
      size: KEY_SIZE,
      align,
      room: width / 3.2,
    });
}

/** The largest type in which every run fits. @param {Writer} writer @param {Reel} reel @param {number} width @param {number} height */
function entriesOf(writer, { runs, captions, basins, view }, width, height) {
  const listed = [...runs.keys()].filter((run) => !basins || run === view.selected);
  for (const size of SIZES) {
    const indent = 2.2 * size;
    const lines = (text, style) => {
      const whole = { size: 0.86 * size, room: width - indent, ...style };
      return writer.wrap(text, whole).map((line) => ({ line, style: whole }));
    };
    const entries = listed.map((run) => {
      const [title, settings] = captions.runs[run];
      const heading = lines(title, { size, bold: true, colour: writer.theme.runs[run] });
      const [beside, ...more] = lines(settings);
      const taken = writer.width(`${title}  `, heading[0].style);
      const fitsBeside =
        beside && !more.length && taken + writer.width(settings, beside.style) <= width - indent;
      const rows = fitsBeside
        ? [{ ...heading[0], aside: { ...beside, x: taken } }]
        : [...heading, ...lines(settings)];
      return { run, size, indent, rows, verdict: lines(runs[run].message) };
    });
    const rows = entries.flatMap(({ rows, verdict }) => [...rows, ...verdict]);
    const needed = rows.reduce((sum, { style }) => sum + LEADING * style.size, 0.6 * size * entries.length);
    if (needed <= height || size === SIZES.at(-1)) return entries;
  }
}

/**
 * Paints all that holds still, from the context's origin.
 * @param {Pen} pen @param {Writer} writer @param {Reel} reel @param {any} ground @param {Shading} shadeOf
 * @returns {(writer: Writer, time: number) => void} writes the verdicts of the runs that have ended by a time
 */
export function paintLegend(pen, writer, reel, ground, shadeOf) {
  const { width, height, theme } = pen;
  const keyStyle = { size: KEY_SIZE, room: width };
  const key = keyOf(reel, ground).flatMap((text) => writer.wrap(text, keyStyle));
  const keyTop = height - (reel.basins ? 0 : RAMP_HEIGHT) - (key.length + 1) * LEADING * KEY_SIZE;
  paintMinimaKey(pen, writer, ground.minima, keyTop + 0.35 * LEADING * KEY_SIZE);
  for (const [row, line] of key.entries())
    writer.write(line, 0, keyTop + (row + 1.5) * LEADING * KEY_SIZE, keyStyle);
  if (!reel.basins) paintRamp(writer, ground, shadeOf, height - RAMP_HEIGHT, width);

  let top = 0;
  const placed = (row) => {
    top += LEADING * row.style.size;
    return { ...row, y: top - (LEADING * row.style.size) / 2 };
  };
  const verdicts = entriesOf(writer, reel, width, keyTop).flatMap(({ run, size, indent, rows, verdict }) => {
    const [colour, middle] = [theme.runs[run], top + (LEADING * size) / 2];
    pen.shapes([[0.45 * size, middle]], shapeOf(run), size / 4, { fill: colour, edgeWidth: 0 });
    writer.write(String(run + 1), 1.15 * size, middle, { size, bold: true, colour });
    for (const { line, style, y, aside } of rows.map(placed)) {
      writer.write(line, indent, y, style);
      if (aside) writer.write(aside.line, indent + aside.x, y + 0.04 * size, aside.style);
    }
    const lines = verdict.map((row) => ({ ...placed(row), indent, from: reel.runs[run].steps }));
    top += 0.6 * size;
    return lines;
  });
  return (later, time) => {
    for (const { line, style, indent, y, from } of verdicts)
      if (time >= from) later.write(line, indent, y, style);
  };
}
