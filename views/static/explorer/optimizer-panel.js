/** The selected run's rule: its formula and its settings. */

import { rulePicker, settingsForm } from "../shared/controls.js";
import { h, setText, showFormula } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { batching } from "./batching.js";
import { edit, markLimit } from "./scene-controls.js";

/** @param {import("./context.js").Context} context @returns {import("./context.js").Part} */
export function optimizerPanel(context) {
  const { session, playback } = context;
  const picker = rulePicker("Optimizer", session.catalogue.rules, (name) => {
    const { scene } = session;
    playback.skipToEnd();
    session.open({
      ...scene,
      optimizers: scene.optimizers.with(scene.view.selected, { name, settings: {} }),
    });
  });
  picker.classList.add("grow");
  const [badge, formula, summary, settings] = [
    h("span"),
    h("div", { class: "formula" }),
    h("p", { class: "soft" }),
    h("div"),
  ];
  const batches = batching(context);
  const heading = h("div", { class: "row heading" }, badge, picker);
  const element = h(
    "section",
    { class: "card optimizer", "aria-label": "Selected optimizer" },
    heading,
    batches.element,
    settings,
    formula,
    summary,
  );

  const shown = { name: "", lines: "", badge: "" };
  let form;
  /** Whether this part of the panel is out of date. @param {keyof shown} part @param {string} wanted */
  const changed = (part, wanted) => shown[part] !== wanted && Object.assign(shown, { [part]: wanted });

  /** @param {string} key @param {import("../shared/controls.js").Value} value */
  const adjust = (key, value) =>
    edit(context, () => Object.assign(session.selected.settings, { [key]: value }));

  return {
    element,
    render() {
      const [{ name, settings: values }, index] = [session.selected, session.scene.view.selected];
      const [rule, colour] = [session.rule(name), context.theme.runs[index]];
      if (changed("badge", `${index}${colour}`)) {
        badge.replaceChildren(swatch(index, colour));
        element.style.setProperty("--accent", colour);
      }
      if (changed("name", `${index}${name}`)) {
        picker.value = name;
        setText(summary, rule.summary);
        // A setting that is already in use is not folded away.
        const isUnused = ({ key }) => values[key] === rule.defaults[key];
        const offered = rule.settings.map((setting) => ({
          ...setting,
          advanced: setting.advanced && isUnused(setting),
        }));
        form = settingsForm(offered, adjust, "starts" in values ? "Noise, many starts and more" : undefined);
        settings.replaceChildren(form.element);
      }
      const lines = [...rule.formula, session.catalogue.schedules[values.schedule]].filter(Boolean);
      if (changed("lines", lines.join())) showFormula(formula, lines);
      form.set(values);
      batches.render();
      markLimit(form.controls.eta, session.picture.limit);
    },
  };
}
