/** The legend: each run with its settings and verdict. Choosing one brings up its sliders. */

import { ruleAdder } from "../shared/controls.js";
import { h, iconButton, setText } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { formatNumber } from "../shared/numbers.js";
import { batchText } from "./batching.js";

/** The settings that tell runs of one rule apart. @param {any} rule @param {Record<string, any>} values */
function settingsText(rule, values) {
  const worthNaming = ({ key, advanced, kind, only_with }) =>
    (!only_with || only_with[1].includes(values[only_with[0]])) &&
    (values[key] !== rule.defaults[key] ||
      (!advanced && kind === "number" && ["eta", "gamma"].includes(key)));
  const text = ({ key, symbol, name, kind }) => {
    if (kind === "choice") return `${name} ${values[key]}`;
    return kind === "switch"
      ? `${name} ${values[key] ? "on" : "off"}`
      : `${symbol || name} ${formatNumber(values[key], 4)}`;
  };
  return [...rule.settings.filter(worthNaming).map(text), ...batchText(values)].join(", ");
}

/** The heading, with what changes the line-up. @param {import("./context.js").Context} context */
function lineUpBar({ session, playback, background }) {
  const adder = ruleAdder("Add an optimizer", session.catalogue.rules, (name) => {
    const { scene } = session;
    playback.skipToEnd();
    const optimizers = [...scene.optimizers, { name, settings: {} }];
    session.open({ ...scene, optimizers, view: { ...scene.view, selected: optimizers.length - 1 } });
  });
  const tune = h(
    "button",
    { type: "button", title: "Find each method's best settings on this surface" },
    "Tune",
  );
  tune.addEventListener("click", async () => {
    if (tune.ariaBusy) return;
    Object.assign(tune, { ariaBusy: "true", textContent: "Tuning…" });
    playback.skipToEnd();
    await session.tune(background);
    Object.assign(tune, { ariaBusy: null, textContent: "Tune" });
  });
  return { element: h("div", { class: "row" }, h("h2", { class: "grow" }, "The race"), tune, adder), adder };
}

/**
 * @param {import("./context.js").Context} context
 * @param {{isFixed?: boolean}} [options] a fixed line-up takes no new run and loses none
 * @returns {import("./context.js").Part}
 */
export function runList(context, { isFixed = false } = {}) {
  const { session } = context;
  const [list, bar] = [h("ul"), isFixed ? null : lineUpBar(context)];

  /** @param {number} index */
  function row(index) {
    const [title, settings, verdict] = [
      h("b"),
      h("span", { class: "soft" }),
      h("span", { class: "verdict" }),
    ];
    const onclick = () => session.look({ selected: index });
    const name = h("span", { class: "name" }, title, " ", settings);
    const pick = h(
      "button",
      { type: "button", class: "run", onclick },
      swatch(index, context.theme.runs[index]),
      name,
      verdict,
    );
    const remove = iconButton("close", `Remove optimizer ${index + 1}`, () =>
      session.edit(({ optimizers, view }) => {
        if (optimizers.length > 1) optimizers.splice(index, 1);
        if (view.beside !== null)
          view.beside = view.beside === index ? null : view.beside - (view.beside > index);
        view.selected = Math.min(view.selected - (view.selected > index), optimizers.length - 1);
      }),
    );
    const element = h(
      "li",
      { class: "racer", style: `--accent: ${context.theme.runs[index]}` },
      pick,
      bar && remove,
    );
    return { element, pick, remove, title, settings, verdict };
  }

  let [rows, colours] = [[], null];
  const element = h("section", { class: "runs", "aria-label": "Runs" }, bar?.element, list);
  return {
    element,
    render() {
      const { runs, scene } = session.picture;
      if (rows.length !== runs.length || colours !== context.theme.runs) {
        [rows, colours] = [runs.map((_, index) => row(index)), context.theme.runs];
        list.replaceChildren(...rows.map((each) => each.element));
        if (bar) bar.adder.disabled = runs.length >= session.catalogue.limits.runs;
        element.classList.toggle("many", runs.length > 4);
      }
      for (const [index, { pick, remove, title, settings, verdict }] of rows.entries()) {
        const rule = session.rule(scene.optimizers[index].name);
        setText(title, rule.title);
        setText(settings, settingsText(rule, scene.optimizers[index].settings));
        const { message = "", status = "" } = context.isVeiled ? {} : runs[index];
        setText(verdict, message);
        [pick.title, verdict.dataset.status] = [message, status];
        pick.ariaCurrent = String(index === scene.view.selected);
        remove.disabled = runs.length === 1;
      }
    },
  };
}
