/** Choosing and shaping the surface, the start and the length of the race. */

import { control, numberBox, settingsForm } from "../shared/controls.js";
import { h, select, setText, showFormula } from "../shared/dom.js";
import { DATA_SETTINGS } from "./data-tab.js";
import { formulaForm } from "./formula-form.js";
import { surfaceOf } from "./session.js";
import { tableForm } from "./table-form.js";

const [TYPED, TABLE] = ["typed", "table"];
const FIRST_BUDGET = 2000;
const COORDINATE = { low: -1e15, high: 1e15 };

/**
 * A slider for how long the race lasts, in steps or in evaluations.
 * @param {import("./main.js").Context} context
 * @param {(change: (scene: import("./session.js").Scene) => void) => void} edit
 */
function lengthControl({ session }, edit) {
  const { limits } = session.catalogue;
  const slider = (name, range) =>
    control({ name, kind: "whole", low: 1, high: limits[name], slider: range, log: true }, (value) =>
      edit((scene) => Object.assign(scene, { [name]: value })),
    );
  const sliders = { steps: slider("steps", [10, 2000]), budget: slider("budget", [10, 10_000]) };
  const kind = select("Limit the race by", { steps: "steps", budget: "budget" }, (chosen) => {
    const { scene } = session;
    const isBudget = chosen === "budget";
    const view = { ...scene.view, against: isBudget ? "evaluations" : "steps" };
    session.open({ ...scene, steps: null, budget: isBudget ? FIRST_BUDGET : null, view });
  });
  kind.title = "Give every run the same number of steps, or the same budget of evaluations";
  return {
    element: h("div", { class: "length" }, kind, sliders.steps.element, sliders.budget.element),
    render() {
      kind.value = session.scene.budget ? "budget" : "steps";
      for (const [name, { element, set }] of Object.entries(sliders)) {
        element.hidden = name !== kind.value;
        if (!element.hidden) set(session.scene[name]);
      }
    },
  };
}

/** @param {any} catalogue @param {(name: string) => void} onchange */
function surfacePicker({ surfaces, from_data }, onchange) {
  const group = (label, names, own) => {
    const titles = [...names.map((name) => [name, surfaces[name]]), own];
    return h("optgroup", { label }, ...titles.map(([value, title]) => h("option", { value }, title)));
  };
  const formulas = Object.keys(surfaces).filter((name) => !from_data.includes(name));
  const picker = select("Surface", {}, onchange);
  picker.append(
    group("From a formula", formulas, [TYPED, "Type your own…"]),
    group("From data", from_data, [TABLE, "Your own table…"]),
  );
  return picker;
}

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function surfacePanel(context) {
  const { session, playback } = context;
  /** @param {(scene: import("./session.js").Scene) => void} change */
  const edit = (change) => {
    playback.skipToEnd();
    session.edit(change);
  };
  /** The way of looking carries over to another surface, but not the place looked at. */
  const view = () => ({ ...session.scene.view, window: null, step: null });

  const typing = formulaForm(context, view);
  /** A surface from data opens on its data. */
  const dataView = () => ({ ...view(), panel: null });
  const table = tableForm(context, dataView);
  const picker = surfacePicker(session.catalogue, (name) => {
    playback.skipToEnd();
    if (name === TYPED) return typing.open();
    if (name === TABLE) {
      picker.value = session.surface.name;
      return table.open();
    }
    const next = session.catalogue.from_data.includes(name) ? dataView() : view();
    session.open(
      { surface: { name, settings: {} }, budget: session.scene.budget, view: next },
      { previous: session.scene },
    );
  });
  picker.classList.add("grow");
  const onclick = () => {
    const { surface, ...typed } = surfaceOf(session.scene);
    session.open({ ...typed, surface: surface && { name: surface.name, settings: {} }, view: view() });
  };
  const reset = h(
    "button",
    { type: "button", title: "Back to this surface's opening race", onclick },
    "Reset",
  );

  const [formula, summary, shape] = [h("div", { class: "formula" }), h("p", { class: "soft" }), h("div")];
  const start = ["x", "y"].map((weight, axis) =>
    numberBox(`Start ${weight}`, COORDINATE, (value) => edit((scene) => scene.start.splice(axis, 1, value))),
  );
  const length = lengthControl(context, edit);
  const seed = numberBox("Seed", { kind: "whole", low: 0, high: 2 ** 32 - 1 }, (value) =>
    edit((scene) => Object.assign(scene, { seed: value })),
  );
  const onshuffle = () => edit((scene) => Object.assign(scene, { seed: (scene.seed + 1) % 2 ** 32 }));
  const shuffle = h("button", { type: "button", onclick: onshuffle }, "Next seed");
  const seedRow = h("div", { class: "row" }, h("span", { class: "grow" }, "seed"), shuffle, seed.element);
  const startRow = h(
    "div",
    { class: "row start", title: "Click or drag on the map to move the start" },
    h("span", { class: "grow" }, "start"),
    ...["x", start[0].element, "y", start[1].element],
  );

  /** Another loss or weight brings another formula or axis. @param {string} key @param {any} value */
  function remodel(key, value) {
    const { scene } = session;
    const settings = { ...scene.surface.settings, [key]: value };
    // Choosing the other axis's weight swaps the two.
    const other = { x: "y", y: "x" }[key];
    if (other && settings[other] === value) settings[other] = scene.surface.settings[key];
    playback.skipToEnd();
    session.open({ ...scene, surface: { ...scene.surface, settings } });
  }

  let [described, form] = [null, null];
  return {
    element: h(
      "section",
      { class: "card surface", "aria-label": "Surface and start" },
      ...[h("div", { class: "row heading" }, picker, reset), typing.element, table.element, formula, summary],
      h("div", { class: "settings" }, shape, startRow, length.element, seedRow),
    ),
    render() {
      const { scene, surface } = session;
      if (surface !== described) {
        described = surface;
        picker.value = surface.name;
        typing.render();
        showFormula(formula, surface.formula);
        setText(summary, scene.surface ? surface.summary : "");
        const own = surface.settings.filter(({ key }) => !DATA_SETTINGS.includes(key));
        const reshape = (key, value) =>
          edit((next) => Object.assign(next.surface.settings, { [key]: value }));
        form = settingsForm(own, surface.data ? remodel : reshape);
        shape.classList.toggle("model", !!surface.data);
        shape.replaceChildren(form.element);
      }
      form.set(scene.surface?.settings ?? {});
      for (const [axis, box] of start.entries()) box.set(scene.start[axis]);
      length.render();
      seed.set(scene.seed);
      seedRow.hidden = !session.picture.is_random;
    },
  };
}
