/** Where a surface comes from: its data, the selected run's fit, and what can be done to the data. */

import { settingsForm } from "../shared/controls.js";
import { h, segments, setText } from "../shared/dom.js";
import { formatNumber } from "../shared/numbers.js";
import { DataSheet } from "./data-sheet.js";
import { adjustSurface, DATA_SETTINGS } from "./scene-controls.js";

/** @param {import("./context.js").Context} context @returns {import("./comparison.js").Tab} */
export function dataTab(context) {
  const { session } = context;
  const sheet = new DataSheet(context, offerActions);

  /** @param {string} key @param {import("../shared/controls.js").Value} value */
  const adjust = (key, value) => adjustSurface(context, key, value);

  const scalings = segments("Inputs", session.catalogue.scalings, (scaling) => adjust("scaling", scaling));
  const outlier = h("input", { type: "checkbox", onchange: () => adjust("outlier", outlier.checked) });
  const condition = h("b");
  const conditionText = h(
    "span",
    { class: "grow condition", title: "The largest curvature over the least, at the lowest minimum" },
    ...["condition number ", condition],
  );
  const button = (text, onclick) => h("button", { type: "button", onclick }, text);
  const [remove, flip] = [
    button("Remove", () => sheet.remove()),
    button("Flip class", () => sheet.changeClass()),
  ];
  const [hint, sliders] = [h("p", { class: "soft hint" }), h("div", { class: "smoothing" })];

  function offerActions() {
    const { inputs, notes } = session.surface.data;
    remove.hidden = !sheet.points?.[sheet.chosen];
    flip.hidden = remove.hidden || inputs === 1;
    const classes = inputs === 2 ? "● is 1, □ is 0. " : "";
    setText(hint, sheet.points ? `${classes}Drag a point, or click to add one.` : notes.join(" ") || classes);
  }

  let [described, form] = [null, null];
  return {
    element: h(
      "div",
      { class: "data" },
      ...[hint, sheet.plot.element, h("div", { class: "row actions" }, conditionText, flip, remove), sliders],
    ),
    options: [scalings.element, h("label", { class: "row" }, outlier, "outlier")],
    render() {
      const { scene, surface, picture } = session;
      if (surface.name !== described) {
        [described, sheet.chosen] = [surface.name, null];
        const smoothing = surface.settings.filter(
          ({ key, kind }) => DATA_SETTINGS.includes(key) && kind === "number",
        );
        form = settingsForm(smoothing, adjust);
        sliders.replaceChildren(form.element);
      }
      form.set(scene.surface.settings);
      scalings.set(scene.surface.settings.scaling);
      outlier.checked = scene.surface.settings.outlier;
      const number = picture.data.condition;
      setText(condition, typeof number === "string" ? number : formatNumber(number));
      offerActions();
      sheet.offerGestures();
      sheet.paint();
    },
  };
}
