/** The panel that compares runs, settings and budgets, one tab at a time. */

import { h, segments } from "../shared/dom.js";
import { chart } from "./chart.js";
import { dataTab } from "./data-tab.js";
import { ranking } from "./ranking.js";
import { settingsMap } from "./settings-map.js";
import { successChart } from "./success.js";

/** @typedef {import("./context.js").Part & {options: HTMLElement[]}} Tab */

const TITLES = { data: "Data", chart: "Chart", ranking: "Ranking", map: "η–γ map", success: "Success" };

/** @param {import("./context.js").Context} context @returns {Record<string, Tab>} */
export const tabsFor = (context) => ({
  data: dataTab(context),
  chart: chart(context),
  ranking: ranking(context),
  map: settingsMap(context),
  success: successChart(context),
});

/** The tab that the scene asks for, or the one that suits its surface. @param {import("./session.js").Session} session */
export function tabOf({ scene, picture }) {
  const wanted = scene.view.panel ?? "data";
  return wanted === "data" && !picture.data ? "chart" : wanted;
}

/** @param {import("./context.js").Context} context @returns {import("./context.js").Part} */
export function comparisonPanel(context) {
  const { session } = context;
  const tabs = tabsFor(context);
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
      const panel = tabOf(session);
      titles.element.querySelector("[value=data]").hidden = !session.picture.data;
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
