/** How often each racer reaches the target from other first weights, and what that costs. */

import { h } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { count, formatNumber } from "../shared/numbers.js";

const HEADINGS = ["Method", "Reached the target", "Epochs (steps)", "Evaluations", "Seconds", "Final E"];
const NOTE =
  "Epochs, evaluations and seconds are medians over the seeds that reached the target, and the final E over " +
  "all of them. E, a gradient or a Hessian at one point each count as one evaluation. Compiling is not timed.";

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function seedsTable(context) {
  const { session } = context;
  const body = h("tbody");
  const whole = (/** @type {number | null} */ value) => (value == null ? "–" : count(Math.round(value)));

  /** @param {import("./session.js").Racer} racer @param {number} place */
  function row({ name }, place) {
    const { tried = 0, reached = 0, ...medians } = session.work.report?.tallies[place] ?? {};
    const colour = context.theme.runs[place];
    const share = (/** @type {number} */ part) => `${(100 * part) / session.form.seeds}%`;
    const bar = h("span", {
      class: "meter grow",
      style: `color: ${colour}; --reached: ${share(reached)}; --tried: ${share(tried)}`,
    });
    const cells = [
      h("span", { class: "row" }, swatch(place, colour), session.rule(name).title),
      h("span", { class: "row" }, bar, h("strong", {}, `${reached} of ${tried}`)),
      whole(medians.epochs),
      whole(medians.evaluations),
      formatNumber(medians.seconds, 2),
      formatNumber(medians.error, 2),
    ];
    return h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));
  }

  const head = h("thead", {}, h("tr", {}, ...HEADINGS.map((text) => h("th", {}, text))));
  return {
    element: h("section", { class: "seeds" }, h("table", {}, head, body), h("p", { class: "soft" }, NOTE)),
    render() {
      if (session.form.work === "seeds") body.replaceChildren(...session.form.racers.map(row));
    },
  };
}
