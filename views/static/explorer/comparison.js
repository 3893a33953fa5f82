/** The panel that compares runs, settings and budgets, one tab at a time. */

import { h, segments } from "../shared/dom.js";
import { chart } from "./chart.js";
import { dataTab } from "./data-tab.js";
import { ranking } from "./ranking.js";
import { settingsMap } from "./settings-map.js";
import { successChart } from "./success.js";

/** @typedef {import("./main.js").Part & {options: HTMLElement[]}} Tab */

const TITLES = { data: "Data", chart: "Chart", ranking: "Ranking", map: "η–γ map", success: "Success" };

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function comparisonPanel(context) {
  const { session } = context;
  /** @type {Record<string, Tab>} */
  const tabs = {
    data: dataTab(context),
    chart: chart(context),
    ranking: ranking(context),
    map: settingsMap(context),
    success: successChart(context),
  };
  const titles = segments("Comparison", TITLES, (panel) => session.look({ panel }));
  const options = h("div", { class: "row choices" });
  const elements = Object.values(tabs).map((tab) => tab.element);
  /** @type {Tab} */
  let open;
  return {
    element: h(
      "section",
      { class: "comparison", "aria-label": "Comparison" },
      titles.element,
      options,
      ...elements,
    ),
    render() {
      const hasData = !!session.picture.data;
      const wanted = session.scene.view.panel ?? "data";
      const panel = wanted === "data" && !hasData ? "chart" : wanted;
      titles.element.querySelector("[value=data]").hidden = !hasData;
      if (open !== tabs[panel]) {
        open = tabs[panel];
        titles.set(panel);
        options.replaceChildren(...open.options);
        for (const element of elements) element.hidden = element !== open.element;
      }
      open.render();
    },
    animate: () => open.animate?.(),
  };
}
