/** Choosing and shaping the surface, the start and the length of the race. */

import { settingsForm } from "../shared/controls.js";
import { h, select, setText, showFormula } from "../shared/dom.js";
import { formulaForm } from "./formula-form.js";
import { adjustSurface, DATA_SETTINGS, lengthSlider, seedControl, startControl } from "./scene-controls.js";
import { surfaceOf } from "./session.js";
import { tableForm } from "./table-form.js";

const [TYPED, TABLE] = ["typed", "table"];
const FIRST_BUDGET = 2000;

/** How long the race lasts, in steps or in evaluations. @param {import("./context.js").Context} context */
function lengthControl(context) {
  const { session } = context;
  const sliders = { steps: lengthSlider(context, "steps"), budget: lengthSlider(context, "budget") };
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
      for (const [name, { element, render }] of Object.entries(sliders)) {
        element.hidden = name !== kind.value;
        render();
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

/** @param {import("./context.js").Context} context @returns {import("./context.js").Part} */
export function surfacePanel(context) {
  const { session, playback } = context;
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
  const [start, length, seed] = [startControl(context), lengthControl(context), seedControl(context)];

  let [described, form] = [null, null];
  return {
    element: h(
      "section",
      { class: "card surface", "aria-label": "Surface and start" },
      ...[h("div", { class: "row heading" }, picker, reset), typing.element, table.element, formula, summary],
      h("div", { class: "settings" }, shape, start.element, length.element, seed.element),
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
        form = settingsForm(own, (key, value) => adjustSurface(context, key, value));
        shape.classList.toggle("model", !!surface.data);
        shape.replaceChildren(form.element);
      }
      form.set(scene.surface?.settings ?? {});
      for (const part of [start, length, seed]) part.render();
      seed.element.hidden = !session.picture.is_random;
    },
  };
}
