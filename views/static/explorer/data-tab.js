/** Where a surface comes from: its data, the selected run's fit, and what can be done to the data. */

import { settingsForm } from "../shared/controls.js";
import { formatNumber, h, segments, setText } from "../shared/dom.js";
import { DataSheet } from "./data-sheet.js";

/** The surface's settings that are shown here, and not under its name. */
export const DATA_SETTINGS = ["scaling", "outlier", "noise", "decay"];

/** @param {import("./main.js").Context} context @returns {import("./comparison.js").Tab} */
export function dataTab(context) {
  const { session, playback } = context;
  const sheet = new DataSheet(context, offerActions);

  /** @param {string} key @param {import("../shared/controls.js").Value} value */
  function adjust(key, value) {
    playback.skipToEnd();
    session.edit((scene) => Object.assign(scene.surface.settings, { [key]: value }));
  }

  /** Data on a sheet of its own gets a new map too, and so a new start and new step sizes. @param {Record<string, any>} change */
  function rescale(change) {
    const { scene, surface } = session;
    const settings = { ...scene.surface.settings, ...change };
    const changed = { ...scene, surface: { ...scene.surface, settings } };
    playback.skipToEnd();
    if (!surface.data.has_own_sheet) return session.open(changed);
    const view = { ...scene.view, window: null };
    session.open({ ...changed, start: null, optimizers: [], view }, { previous: scene });
  }

  const scalings = segments("Inputs", session.catalogue.scalings, (scaling) => rescale({ scaling }));
  const outlier = h("input", { type: "checkbox", onchange: () => rescale({ outlier: outlier.checked }) });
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
  const [hint, sliders] = [h("p", { class: "soft hint" }), h("div")];

  function offerActions() {
    const { inputs, notes } = session.surface.data;
    remove.hidden = !sheet.points?.[sheet.chosen];
    flip.hidden = remove.hidden || inputs === 1;
    const classes = inputs === 2 ? "● is 1, □ is 0. " : "";
    setText(hint, sheet.points ? `${classes}Drag a point, or click to add one.` : notes.join(" "));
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
      sheet.paint();
    },
  };
}
