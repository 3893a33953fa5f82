/** The few controls that a step names, grouped by what they change. */

import { batching } from "../explorer/batching.js";
import {
  adjustSurface,
  edit,
  lengthSlider,
  markLimit,
  seedControl,
  startControl,
} from "../explorer/scene-controls.js";
import { control } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";

/**
 * @typedef {import("../explorer/context.js").Context} Context
 * @typedef {import("../explorer/context.js").Part} Part
 */

/** @param {Context} context @param {string} key @param {number} index @returns {Part} */
function runControl(context, key, index) {
  const { session } = context;
  const run = () => session.scene.optimizers[index];
  const setting = session.rule(run().name).settings.find((each) => each.key === key);
  if (!setting) {
    const cases = batching(context, run);
    const element = h("label", { class: "control" }, h("span", { class: "caption" }, key), cases.menus[key]);
    return { element, render: () => cases.render() };
  }
  const slider = control(setting, (value) =>
    edit(context, () => Object.assign(run().settings, { [key]: value })),
  );
  return {
    element: slider.element,
    render() {
      slider.set(run().settings[key]);
      const isKnown = index === session.picture.scene.view.selected && !context.isVeiled;
      if (key === "eta") markLimit(slider, isKnown ? session.picture.limit : null);
    },
  };
}

/** @param {Context} context @param {string} key @returns {Part} */
function surfaceControl(context, key) {
  const { session } = context;
  const setting = session.surface.settings.find((each) => each.key === key);
  const { element, set } = control(setting, (value) => adjustSurface(context, key, value));
  return { element, render: () => set(session.scene.surface.settings[key]) };
}

/** @param {Context} context @param {string} key @returns {Part} */
function sceneControl(context, key) {
  if (key === "seed") return seedControl(context);
  if (key !== "start") return lengthSlider(context, key);
  const { element, render } = startControl(context);
  const hint = h("p", { class: "soft" }, "Or click or drag on the map.");
  return { element: h("div", {}, element, hint), render };
}

const BUILDERS = { run: runControl, surface: surfaceControl, scene: sceneControl };

/** @param {Context} context */
export function raceControls(context) {
  const { session } = context;
  const element = h("fieldset", { class: "card controls", "aria-label": "Controls" });
  /** @type {Part[]} */
  let parts = [];
  /** @type {import("./shelf.js").Step["controls"]} */
  let named = [];
  let colours;

  /** @param {number | null} run @param {typeof named} own */
  function group(run, own) {
    const made = own.map(({ owner, key }) => BUILDERS[owner](context, key, run));
    parts.push(...made);
    const { optimizers } = session.scene;
    const title =
      run !== null &&
      optimizers.length > 1 &&
      h("b", { class: "row" }, swatch(run, colours[run]), session.rule(optimizers[run].name).title);
    const style = run !== null && `--accent: ${colours[run]}`;
    const role = title && { role: "group", "aria-label": `Run ${run + 1}` };
    return h("div", { class: "settings", style, ...role }, title, ...made.map((part) => part.element));
  }

  return {
    element,
    /** The points have no control of their own: they are dragged on their sheet. @param {typeof named} controls */
    offer(controls) {
      [named, colours] = [controls.filter(({ key }) => key !== "points"), null];
    },
    render() {
      if (colours !== context.theme.runs) {
        [parts, colours] = [[], context.theme.runs];
        element.replaceChildren(...[...Map.groupBy(named, ({ run }) => run)].map((each) => group(...each)));
      }
      [element.hidden, element.disabled] = [!parts.length, context.isVeiled];
      for (const part of parts) part.render();
    },
  };
}
