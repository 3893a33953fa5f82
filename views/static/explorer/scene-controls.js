/** Controls for the start, the length of the race and the seed, and the ways to change a setting. */

import { control, numberBox } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { formatNumber } from "../shared/numbers.js";

/**
 * @typedef {import("./context.js").Context} Context
 * @typedef {import("./context.js").Part} Part
 * @typedef {import("../shared/controls.js").Value} Value
 */

const COORDINATE = { low: -1e15, high: 1e15 };
const SEEDS = 2 ** 32;
const LENGTHS = { steps: [10, 2000], budget: [10, 10_000] };

/** A data surface's settings that change its data, and not its model. */
export const DATA_SETTINGS = ["scaling", "outlier", "noise", "decay"];

/** @param {Context} context @param {(scene: import("./session.js").Scene) => void} change */
export function edit({ session, playback }, change) {
  playback.skipToEnd();
  session.edit(change);
}

/** @param {Context} context @param {string} key @param {Value} value */
export function adjustSurface(context, key, value) {
  const { session, playback } = context;
  const { scene, surface } = session;
  if (!surface.data || (DATA_SETTINGS.includes(key) && typeof value === "number"))
    return edit(context, () => Object.assign(scene.surface.settings, { [key]: value }));

  // Another loss, weight or scaling brings another formula or axis, which the server must describe.
  const settings = { ...scene.surface.settings, [key]: value };
  // Choosing the other axis's weight swaps the two.
  const other = { x: "y", y: "x" }[key];
  if (other && settings[other] === value) settings[other] = scene.surface.settings[key];
  const changed = { ...scene, surface: { ...scene.surface, settings } };
  playback.skipToEnd();
  if (!(DATA_SETTINGS.includes(key) && surface.data.has_own_sheet)) return session.open(changed);
  // Data on a sheet of its own gets a new map too, and so a new start and new step sizes.
  const view = { ...scene.view, window: null };
  session.open({ ...changed, start: null, optimizers: [], view }, { previous: scene });
}

/** Show on a run's η slider where it diverges. @param {import("../shared/controls.js").Control} [slider] @param {number | null} limit */
export const markLimit = (slider, limit) => slider?.mark(limit, `diverges above ${formatNumber(limit)}`);

/** @param {Context} context @returns {Part} */
export function startControl(context) {
  const boxes = ["x", "y"].map((weight, axis) =>
    numberBox(`Start ${weight}`, COORDINATE, (value) =>
      edit(context, (scene) => scene.start.splice(axis, 1, value)),
    ),
  );
  return {
    element: h(
      "div",
      { class: "row start", title: "Click or drag on the map to move the start" },
      h("span", { class: "grow" }, "start"),
      ...["x", boxes[0].element, "y", boxes[1].element],
    ),
    render() {
      for (const [axis, box] of boxes.entries()) box.set(context.session.scene.start[axis]);
    },
  };
}

/** @param {Context} context @param {"steps" | "budget"} name @returns {Part} */
export function lengthSlider(context, name) {
  const { session } = context;
  const range = { low: 1, high: session.catalogue.limits[name], slider: LENGTHS[name] };
  const { element, set } = control({ name, kind: "whole", log: true, ...range }, (value) =>
    edit(context, (scene) => Object.assign(scene, { [name]: value })),
  );
  return { element, render: () => session.scene[name] && set(session.scene[name]) };
}

/** @param {Context} context @returns {Part} */
export function seedControl(context) {
  const choose = (/** @type {number} */ seed) => edit(context, (scene) => Object.assign(scene, { seed }));
  const box = numberBox("Seed", { kind: "whole", low: 0, high: SEEDS - 1 }, choose);
  const onclick = () => choose((context.session.scene.seed + 1) % SEEDS);
  const next = h("button", { type: "button", onclick }, "Next seed");
  return {
    element: h("div", { class: "row" }, h("span", { class: "grow" }, "seed"), next, box.element),
    render: () => box.set(context.session.scene.seed),
  };
}
