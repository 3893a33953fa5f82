/** One rule of the selected racer. Its settings stay live while it trains. */

import { numberBox, rulePicker, settingsForm } from "../shared/controls.js";
import { h, iconButton, showFormula } from "../shared/dom.js";
import { field } from "../shared/fields.js";
import { layerCount, layerEtas } from "./recipe.js";

/**
 * @typedef {import("./main.js").Part} Part
 * @typedef {import("./recipe.js").Phase} Phase
 * @typedef {import("./session.js").Session} Session
 */

/** A rule at its defaults, but with another's schedule. @param {any} rule @param {Phase} like @returns {Phase} */
export function newPhase(rule, like) {
  const { schedule = rule.defaults.schedule } = like.values;
  const values = rule.defaults.schedule ? { ...rule.defaults, schedule } : rule.defaults;
  return { rule: rule.name, values, until: like.until, factors: null };
}

/** @param {Session} session @param {number} place among the racer's phases @returns {Part} */
export function phaseForm(session, place) {
  const phase = () => session.racers[session.selected][place];
  const rule = session.rule(phase().rule);
  const picker = rulePicker(
    place ? `Optimizer after switch ${place}` : "Optimizer",
    session.choices.rules,
    (name) => session.editPhase(place, newPhase(session.rule(name), phase())),
  );
  picker.value = rule.name;
  const settings = settingsForm(rule.settings, (key, value) =>
    session.editPhase(place, { values: { ...phase().values, [key]: value } }),
  );
  const extras = [
    place > 0 && handover(session, place),
    rule.defaults.schedule && etaByLayer(session, place),
  ];
  const [before, after] = extras.map((part) => part?.element);
  const formula = h("div", { class: "formula" });
  let shownLines;

  return {
    element: h("div", { class: "phase" }, before, picker, settings.element, after, formula),
    render() {
      const { values } = phase();
      picker.disabled = session.locked;
      settings.set(values);
      for (const part of extras) if (part) part.render();
      // With several rules in a run, their settings need the room.
      formula.hidden = session.racers[session.selected].length > 1;
      const lines = formula.hidden
        ? []
        : [...rule.formula, session.choices.schedules[values.schedule]].filter(Boolean);
      if (lines.join() !== shownLines) showFormula(formula, lines);
      shownLines = lines.join();
    },
  };
}

/** When this phase takes over from the one before. @param {Session} session @param {number} place @returns {Part} */
function handover(session, place) {
  const racer = () => session.racers[session.selected];
  const box = numberBox(`Switch ${place}, at percent of the run`, { low: 0.1, high: 99.9 }, (percent) =>
    session.editPhase(place - 1, { until: Number((percent / 100).toPrecision(9)) }),
  );
  const remove = iconButton("close", `Remove switch ${place}`, () =>
    session.edit({}, session.racers.with(session.selected, racer().toSpliced(place, 1))),
  );
  const words = ["After", box.element, h("span", { class: "grow" }, "% of the run:")];
  const element = h("fieldset", { class: "row handover" }, ...words, remove);
  return {
    element,
    render() {
      element.disabled = session.locked;
      box.set(100 * racer()[place - 1].until);
    },
  };
}

/** The slider on η then scales them all. @param {Session} session @param {number} place @returns {Part} */
function etaByLayer(session, place) {
  const phase = () => session.racers[session.selected][place];
  const tick = h("input", {
    type: "checkbox",
    onchange: () => session.editPhase(place, { factors: tick.checked ? [1] : null }),
  });
  /** @param {number} layer @param {number} eta */
  function change(layer, eta) {
    const etas = layerEtas(phase(), session.form).with(layer, eta);
    const factors = etas.map((one) => one / etas[0]);
    session.editPhase(place, { values: { ...phase().values, eta: etas[0] }, factors });
  }
  const grid = h("div", { class: "layer-etas" });
  const element = h("fieldset", {}, h("label", { class: "row" }, tick, "An η for each layer"), grid);
  let boxes = [];

  return {
    element,
    render() {
      element.disabled = session.locked;
      tick.checked = !!phase().factors;
      grid.hidden = !tick.checked;
      if (grid.hidden) return;
      if (boxes.length !== layerCount(session.form)) {
        boxes = Array.from({ length: layerCount(session.form) }, (_, layer) =>
          numberBox(`η of layer ${layer + 1}`, { low: 1e-30, high: 1e30 }, (eta) => change(layer, eta)),
        );
        grid.replaceChildren(
          ...boxes.map((box, layer) => field(`Layer ${layer + 1}`, box.element, "Counted from the input")),
        );
      }
      for (const [layer, eta] of layerEtas(phase(), session.form).entries()) boxes[layer].set(eta);
    },
  };
}
