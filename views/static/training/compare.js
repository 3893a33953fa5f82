/** A row for each run: what set it apart, and how it did. */

import { h, iconButton, setText } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { count, formatNumber, percent } from "../shared/numbers.js";
import { settingsOf } from "./recipe.js";
import { isLive } from "./session.js";

/** @typedef {import("./session.js").Run} Run @typedef {import("./session.js").Session} Session */

/** @type {Record<string, (run: Run, session: Session) => string>} */
const COLUMNS = {
  Loss: (run) => formatNumber(run.smoothed.at(-1), 2),
  Validation: (run) => (run.validation_accuracy.length ? percent(run.validation_accuracy.at(-1)) : "–"),
  Test: (run) => (run.test ? percent(run.test.accuracy) : "–"),
  Seconds: (run) => run.train_seconds.toFixed(1),
  Verdict: (run) =>
    run.message?.split(/:| after/)[0] ??
    `${percent(run.steps / run.total_steps, 0)} ${isLive(run) ? "done" : run.state}`,
  Settings: (run, session) =>
    [ownSettings(run, session), ...differences(run, session)].filter(Boolean).join(" · "),
};

/** @param {Run} run @param {Session} session */
function ownSettings({ racer, form }, session) {
  const phases = racer.map((phase) => {
    const rule = session.rule(phase.rule);
    const settings = settingsOf(phase, form, rule);
    return rule.settings
      .filter(({ key }) => key in settings)
      .map(({ key, symbol, name, kind }) =>
        kind === "choice" ? settings[key] : `${symbol || name} = ${settings[key]}`,
      )
      .join(", ");
  });
  return phases.filter(Boolean).join("; ");
}

/** The shared choices that are not the defaults, unless all runs agree on them. @param {Run} run @param {Session} session */
function differences(run, { runs, choices }) {
  const { menus } = choices;
  const words = (/** @type {Run} */ { form }) => [
    form.kind === "mlp" ? `layers ${form.layers || "none"}` : menus.kind[form.kind],
    menus.activation[form.activation],
    menus.init[form.init] ?? `U(±${form.init})`,
    `pixels ${menus.scaling[form.scaling].toLowerCase()}`,
    `shuffling: ${menus.shuffle[form.shuffle].toLowerCase()}`,
    `batch ${count(form.batch)}`,
    `${formatNumber(form.epochs)} epochs`,
    `seed ${form.seed}`,
  ];
  return words(run).filter(
    (word, i) => word !== words(choices)[i] && runs.some((other) => words(other)[i] !== word),
  );
}

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function comparePanel(context) {
  const { session } = context;
  const clear = h("button", { type: "button", onclick: () => session.act("clear") }, "Clear");
  const headers = ["Run", ...Object.keys(COLUMNS)].map((name) => h("th", { scope: "col" }, name));
  const body = h("tbody");
  const table = h(
    "table",
    { "aria-label": "Runs" },
    h("thead", {}, h("tr", {}, ...headers, h("td", {}, clear))),
    body,
  );
  const empty = h("p", { class: "soft" }, "Every run stays here, so change a choice and press Start again.");
  let [rows, shown] = [[]];

  /** @param {Run} run */
  function row({ id, place, title }) {
    const cells = Object.keys(COLUMNS).map(() => h("td"));
    const mark = swatch(place, context.theme.runs[place]);
    const name = h("button", { type: "button", class: "row", onclick: () => session.show(id) }, mark, title);
    const remove = iconButton("close", `Remove run ${place + 1}`, () => session.act("remove", { run: id }));
    return {
      element: h("tr", {}, h("th", { scope: "row" }, name), ...cells, h("td", {}, remove)),
      cells,
      remove,
    };
  }

  return {
    element: h("div", { class: "compare" }, table, empty),
    render() {
      const { runs } = session;
      const wanted = [context.theme.dark, ...runs.map(({ id }) => id)].join();
      if (wanted !== shown) {
        rows = runs.map(row);
        body.replaceChildren(...rows.map(({ element }) => element));
      }
      shown = wanted;
      for (const [i, run] of runs.entries()) {
        const { element, cells, remove } = rows[i];
        for (const [column, read] of Object.values(COLUMNS).entries())
          setText(cells[column], read(run, session));
        element.ariaCurrent = String(run === session.run);
        element.title = run.message ?? "";
        cells.at(-2).dataset.status = run.status ?? "";
        remove.disabled = isLive(run);
      }
      clear.disabled = runs.every(isLive);
      empty.hidden = runs.length > 1;
    },
  };
}
