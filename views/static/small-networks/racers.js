/** The methods in the race, and the settings of the selected one. */

import { ruleAdder, settingsForm } from "../shared/controls.js";
import { h, iconButton, showFormula } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function racersPanel(context) {
  const { session } = context;
  const { rules, most } = session.choices;
  /** @param {import("./session.js").Racer[]} racers @param {number} selected */
  function change(racers, selected) {
    session.selected = selected;
    session.edit({ racers });
  }

  const adder = ruleAdder("Add an optimizer", rules, (name) =>
    change([...session.form.racers, session.racer(name)], session.form.racers.length),
  );
  const [list, details] = [h("div", { class: "racers" }), h("div", { class: "card" })];
  let [form, shown] = [];

  /** @param {import("./session.js").Racer} racer @param {number} place */
  function row({ name }, place) {
    const { racers } = session.form;
    const { title } = session.rule(name);
    function onclick() {
      session.selected = place;
      session.onchange();
    }
    const remove = iconButton("close", `Remove ${title}`, () =>
      change(
        session.form.racers.toSpliced(place, 1),
        Math.max(0, session.selected - (place <= session.selected)),
      ),
    );
    remove.disabled = racers.length === 1;
    const attributes = {
      type: "button",
      class: "row grow",
      "aria-current": String(place === session.selected),
      onclick,
    };
    const colour = context.theme.runs[place];
    const pick = h("button", attributes, swatch(place, colour), h("strong", {}, title));
    return h("div", { class: "racer", style: `--accent: ${colour}` }, pick, remove);
  }

  function rebuild() {
    const { selected } = session;
    const rule = session.rule(session.form.racers[selected].name);
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren(...session.form.racers.map(row));
    if (hadFocus) list.children[selected].firstChild.focus();
    adder.disabled = session.form.racers.length >= most.racers;
    form = settingsForm(rule.settings, (key, value) => {
      const { racers } = session.form;
      const values = { ...racers[selected].values, [key]: value };
      change(racers.with(selected, { name: rule.name, values }), selected);
    });
    const formula = h("div", { class: "formula" });
    details.style.setProperty("--accent", context.theme.runs[selected]);
    details.replaceChildren(
      h("p", { class: "row" }, swatch(selected, context.theme.runs[selected]), h("strong", {}, rule.title)),
      form.element,
      formula,
      h("p", { class: "soft" }, rule.summary),
    );
    showFormula(formula, rule.formula);
  }

  const heading = h("div", { class: "row" }, h("h2", { class: "grow" }, "The race"), adder);
  return {
    element: h("section", { class: "methods", "aria-label": "Runs" }, heading, list, details),
    render() {
      const { racers } = session.form;
      const wanted = [racers.map(({ name }) => name), session.selected, context.theme.dark].join();
      if (wanted !== shown) rebuild();
      shown = wanted;
      form.set(racers[session.selected].values);
    },
  };
}
