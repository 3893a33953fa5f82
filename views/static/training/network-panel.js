/** The choices that the racers share. They wait for the next race while one is under way. */

import { numberBox } from "../shared/controls.js";
import { h, select, setText } from "../shared/dom.js";
import { field, fieldsOf, layersField } from "../shared/fields.js";
import { count } from "../shared/numbers.js";

/** @typedef {import("./main.js").Part} Part @typedef {import("./session.js").Session} Session */

const OWN_SCALE = "own";

/** @param {import("./main.js").Context} context @returns {Part} */
export function networkPanel({ session }) {
  const { images, most, menus } = session.choices;
  const { menu, number } = fieldsOf(session);
  const rows = [
    [
      menu("kind", "Model", "LeNet-5 has two convolutions before its full layers", menus.kind),
      hiddenLayers(session),
      menu("activation", "Activation", "What a hidden unit does to the sum of its inputs", menus.activation),
    ],
    [
      number("batch", "Batch size", `Images in each step, up to all ${count(images.training)}`, {
        kind: "whole",
        low: 1,
        high: images.training,
      }),
      number("epochs", "Epochs", "Passes over the training images", { low: 0.001, high: 100_000 }),
      number("seed", "Seed", "Decides the first weights and the order of the images", {
        kind: "whole",
        low: 0,
        high: most.seed,
      }),
    ],
    firstWeights(session),
    [
      menu("scaling", "Pixel scale", "The range of the inputs", menus.scaling),
      menu("shuffle", "Shuffling", "The order of the images", menus.shuffle),
    ],
  ];
  const sets = rows.map((row) => h("fieldset", { class: "row" }, ...row.map(({ element }) => element)));
  const more = h(
    "details",
    {},
    h("summary", {}, "First weights, pixel scale and shuffling"),
    ...sets.slice(2),
  );
  const size = h("p", { class: "size soft", "aria-live": "polite" });

  return {
    element: h(
      "section",
      { class: "card network", "aria-label": "Network" },
      ...sets.slice(0, 2),
      size,
      more,
    ),
    render() {
      const { plan } = session;
      for (const set of sets) set.disabled = session.locked;
      for (const part of rows.flat()) part.render();
      size.classList.toggle("problem", !!plan.problem);
      setText(size, plan.problem ?? `${plan.widths.join(" → ")}: ${count(plan.weights)} weights`);
    },
  };
}

/** @param {Session} session @returns {Part} */
function hiddenLayers(session) {
  const { element, set } = layersField("input", (layers) => session.edit({ layers }));
  return {
    element,
    render() {
      element.hidden = session.form.kind !== "mlp";
      set(session.form.layers);
    },
  };
}

/** @param {Session} session @returns {Part[]} */
function firstWeights(session) {
  const { menus, most } = session.choices;
  const isNamed = () => session.form.init in menus.init;
  const menu = select("First weights", { ...menus.init, [OWN_SCALE]: "U(±r), any r" }, (init) =>
    session.edit({ init: init === OWN_SCALE ? "1" : init }),
  );
  const box = numberBox("Scale r", { low: 0, high: most.reach }, (reach) =>
    session.edit({ init: String(reach) }),
  );
  const reach = field("Scale r", box.element, "Each first weight lies between −r and r");
  return [
    {
      element: field("First weights", menu, "How large they are, for a unit with d inputs"),
      render: () => Object.assign(menu, { value: isNamed() ? session.form.init : OWN_SCALE }),
    },
    {
      element: reach,
      render() {
        reach.hidden = isNamed();
        if (!reach.hidden) box.set(Number(session.form.init));
      },
    },
  ];
}
