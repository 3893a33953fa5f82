/** Steps to converge for every pair of two settings, or for one. Dragging on it moves the sliders. */

import { labelOf } from "../shared/controls.js";
import { h, select, setText } from "../shared/dom.js";
import { shapeOf, star } from "../shared/markers.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";
import { alone, blend, keyEntry, mapFeed, paintCells, stepScale, unfinishedColour } from "./map-feed.js";
import { pixelsOf } from "./overlay.js";

const [UNFINISHED, CONVERGED] = [0, 1];
// From few steps to many. Lightness falls steadily, so it reads without colour.
const RAMP = [
  [253, 240, 130],
  [110, 205, 120],
  [35, 150, 150],
  [52, 95, 155],
  [70, 40, 125],
];

/** @param {number} share */
function rampAt(share) {
  const at = Math.min(share, 0.9999) * (RAMP.length - 1);
  return blend(RAMP[Math.floor(at)], RAMP[Math.floor(at) + 1], at % 1);
}

/** The value at a share of an axis's length. @param {{range: number[], log: boolean}} axis @param {number} share */
function valueAt({ range: [low, high], log }, share) {
  const at = Math.min(1, Math.max(0, share));
  return Number((log ? low * (high / low) ** at : low + at * (high - low)).toPrecision(3));
}

/**
 * The settings that can be mapped, and the two that are.
 * @param {any} rule @param {Record<string, any>} values @param {Record<string, any>} view
 */
export function mappable(rule, values, { map_x: wantedX, map_y: wantedY }) {
  const settings = rule.settings
    .filter(({ kind }) => kind === "number" || kind === "whole")
    .filter(
      ({ key, only_with }) => key !== "starts" && (!only_with || only_with[1].includes(values[only_with[0]])),
    );
  const x = settings.find(({ key }) => key === wantedX) ?? settings[0];
  const others = settings.filter((setting) => setting !== x);
  const y =
    wantedY === ""
      ? null
      : (others.find(({ key }) => key === wantedY) ?? others.find(({ advanced }) => !advanced));
  return { settings, others, x: x?.key, y: y?.key ?? null };
}

/** @param {import("./context.js").Context} context @returns {import("./comparison.js").Tab} */
export function settingsMap(context) {
  const { session, playback, signal } = context;
  const margin = { l: 3.5, r: 0.8, t: 0.3, b: 3.1 };
  const plot = new Plot({
    label: "Steps to converge, by settings",
    margin,
    layers: 2,
    onresize: paint,
    signal,
  });
  const [key, message] = [h("div", { class: "key" }), h("p", { class: "soft" })];
  const menus = ["x", "y"].map((axis) =>
    select(`Setting along ${axis}`, {}, (chosen) => session.look({ [`map_${axis}`]: chosen })),
  );
  let [map, mappedRule, painted] = [null, "", ""];
  const request = mapFeed(context, "settings-map", (reply, { scene }) => {
    [map, mappedRule, painted] = [reply.refusal ? null : reply, scene.optimizers[0].name, ""];
    setText(message, reply.refusal ?? "");
    paint();
  });
  const isCurrent = () => map && mappedRule === session.selected.name;

  function paintMap() {
    const { theme } = context;
    const converged = [...map.steps].filter((_, cell) => map.outcome[cell] === CONVERGED);
    const { fewest, most, share } = stepScale(converged);
    const stepsAxis = {
      title: "steps to converge",
      log: true,
      range: [1, 10 ** Math.ceil(Math.log10(map.most_steps + 1))],
    };
    const axis = ({ label, range, log }) => ({ title: label, range, log, grid: false });
    plot.setAxes(axis(map.x), map.y ? axis(map.y) : stepsAxis, theme);
    const pen = new Pen(plot.clear(0), theme, plot);
    const settled = map.y ? (cell) => rampAt(share(map.steps[cell])) : () => theme.ground[0];
    const colourOf = (cell) =>
      map.outcome[cell] === CONVERGED
        ? settled(cell)
        : map.outcome[cell] === UNFINISHED
          ? unfinishedColour(theme)
          : null;
    paintCells(pen.context, map.x.values.length, map.y?.values.length ?? 1, colourOf, [
      0,
      0,
      plot.width,
      plot.height,
    ]);
    if (!map.y) {
      const height = (cell) =>
        map.outcome[cell] === CONVERGED ? plot.toY(Math.max(1, map.steps[cell])) : Number.NaN;
      pen.line(
        Array.from(map.x.values, (x, cell) => [plot.toX(x), height(cell)]),
        theme.runs[session.scene.view.selected],
        3,
      );
    }
    for (const { kind, label, points } of map.theory) drawTheory(pen, kind, label, points);
    const ramp = `linear-gradient(90deg, ${RAMP.map((colour) => `rgb(${colour})`)})`;
    key.replaceChildren(
      ...(map.y && converged.length ? [keyEntry(ramp, `${fewest} to ${most} steps`)] : []),
      keyEntry(`rgb(${unfinishedColour(theme)})`, "unfinished"),
      keyEntry("var(--hatching)", "diverges"),
    );
  }

  /** @param {Pen} pen @param {string} kind @param {string} label @param {Float64Array} points */
  function drawTheory(pen, kind, label, points) {
    const { ink } = context.theme;
    const pixels = pixelsOf(points, (x, y) => [plot.toX(x), map.y ? plot.toY(y) : plot.height - 14]);
    if (kind === "best") pen.shapes(pixels, star(5, 0, 0.45), 7, { fill: ink });
    else pen.line(map.y ? pixels : [0, plot.height].map((y) => [pixels[0][0], y]), ink, 2, true);
    const anchor = kind === "best" ? pixels[0] : map.y ? pixels[pixels.length >> 2] : [pixels[0][0], 30];
    pen.label(label, pen.around(anchor, label).slice(kind === "best" ? 2 : 1), ink);
  }

  function paint() {
    plot.element.style.visibility = key.style.visibility = isCurrent() ? "" : "hidden";
    plot.measure();
    if (!isCurrent() || !plot.width) return;
    const { theme } = context;
    const { selected } = session.scene.view;
    const look = [theme.ink, theme.size, plot.width, plot.height, selected].join();
    if (painted !== look) paintMap();
    painted = look;
    const pen = new Pen(plot.clear(1), theme, plot);
    const { settings } = session.selected;
    const x = plot.toX(settings[map.x.key]);
    if (!map.y)
      return pen.line(
        [
          [x, 0],
          [x, plot.height],
        ],
        theme.runs[selected],
        2,
      );
    pen.shapes([[x, plot.toY(settings[map.y.key])]], shapeOf(selected), 7, {
      fill: theme.runs[selected],
      edgeWidth: 2.4,
    });
  }

  /** @param {PointerEvent} event */
  function choose(event) {
    if (!isCurrent() || !plot.area.hasPointerCapture(event.pointerId)) return;
    const { left, bottom } = plot.area.getBoundingClientRect();
    const shares = [(event.clientX - left) / plot.width, (bottom - event.clientY) / plot.height];
    playback.skipToEnd();
    session.edit(() => {
      for (const [i, axis] of [map.x, map.y].filter(Boolean).entries()) {
        const { kind, low, high } = session.rule(mappedRule).settings.find(({ key }) => key === axis.key);
        const value = Math.min(high, Math.max(low, valueAt(axis, shares[i])));
        session.selected.settings[axis.key] = kind === "whole" ? Math.round(value) : value;
      }
    });
  }
  plot.area.addEventListener("pointerdown", (event) => {
    plot.area.setPointerCapture(event.pointerId);
    choose(event);
  });
  plot.area.addEventListener("pointermove", choose);

  let offered = "";
  return {
    element: h("div", { class: "settings-map" }, message, plot.element, key),
    options: menus,
    render() {
      const { name, settings: values } = session.selected;
      const { settings, others, x, y } = mappable(session.rule(name), values, session.scene.view);
      if (offered !== JSON.stringify([settings, x])) {
        offered = JSON.stringify([settings, x]);
        const option = (setting) => h("option", { value: setting.key }, labelOf(setting));
        menus[0].replaceChildren(...settings.map(option));
        menus[1].replaceChildren(...others.map(option), h("option", { value: "" }, "alone, as a curve"));
      }
      [menus[0].value, menus[1].value] = [x, y ?? ""];
      const scene = alone(structuredClone(session.scene), session.scene.view.selected);
      const unmapped = { ...session.selected, settings: { ...session.selected.settings, [x]: 0, [y]: 0 } };
      request({ scene, run: 0, x, y }, { ...scene, optimizers: unmapped, x, y });
      paint();
    },
  };
}
