/** Choosing and shaping the surface, the start and the length of the race. */

import { control, numberBox, settingsForm } from "../shared/controls.js";
import { h, select, setText, showFormula } from "../shared/dom.js";
import { formulaForm } from "./formula-form.js";
import { surfaceOf } from "./session.js";

const TYPED = "typed";
const COORDINATE = { low: -1e15, high: 1e15 };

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
  const picker = select("Surface", { ...session.catalogue.surfaces, [TYPED]: "Type your own…" }, (name) => {
    playback.skipToEnd();
    if (name === TYPED) typing.open();
    else session.open({ surface: { name, settings: {} }, view: view() }, { previous: session.scene });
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
  const steps = control(
    {
      name: "steps",
      kind: "whole",
      low: 1,
      high: session.catalogue.limits.steps,
      slider: [10, 2000],
      log: true,
    },
    (value) => edit((scene) => Object.assign(scene, { steps: value })),
  );
  const startRow = h(
    "div",
    { class: "row start", title: "Click or drag on the map to move the start" },
    h("span", { class: "grow" }, "start"),
    ...["x", start[0].element, "y", start[1].element],
  );

  let [described, form] = [null, null];
  return {
    element: h(
      "section",
      { class: "card surface", "aria-label": "Surface and start" },
      ...[h("div", { class: "row heading" }, picker, reset), typing.element, formula, summary],
      h("div", { class: "settings" }, shape, startRow, steps.element),
    ),
    render() {
      const { scene, surface } = session;
      if (surface !== described) {
        described = surface;
        picker.value = surface.name;
        typing.render();
        showFormula(formula, surface.formula);
        setText(summary, scene.surface ? surface.summary : "");
        form = settingsForm(surface.settings, (key, value) =>
          edit((next) => Object.assign(next.surface.settings, { [key]: value })),
        );
        shape.replaceChildren(form.element);
      }
      form.set(scene.surface?.settings ?? {});
      for (const [axis, box] of start.entries()) box.set(scene.start[axis]);
      steps.set(scene.steps);
    },
  };
}
