/** Under the curves: one of several closer looks, and the run that it is about. */

import { runFiles } from "../network/run-files.js";
import { h, segments, select } from "../shared/dom.js";
import { comparePanel } from "./compare.js";
import { etaFinder } from "./eta-finder.js";
import { layersPanel } from "./layers.js";
import { resultsPanel } from "./results.js";

const VIEWS = { results: "Results", compare: "Compare", layers: "Layers", finder: "η finder" };

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function detailsPanel(context) {
  const { session, link } = context;
  const views = {
    results: resultsPanel(context),
    compare: comparePanel(context),
    layers: layersPanel(context),
    finder: etaFinder(context),
  };
  const tabs = segments("Closer look", VIEWS, (view) => session.look({ view }));
  const chooser = select("Run in view", {}, (id) => session.show(id));
  const files = runFiles({
    tell: session.tell,
    onopen: (id) => session.act("watch").then(() => session.show(id)),
  });
  const bar = h(
    "div",
    { class: "row tabs" },
    tabs.element,
    chooser,
    h("span", { class: "grow" }),
    files.element,
    link.shareButton(() => "They hold your settings, and none of your runs."),
  );
  let listed;

  return {
    element: h("div", { class: "details" }, bar, ...Object.values(views).map(({ element }) => element)),
    render() {
      const { runs, run, view } = session;
      const ids = runs.map(({ id }) => id).join();
      if (ids !== listed)
        chooser.replaceChildren(
          ...runs.map(({ id, place, title }) => h("option", { value: id }, `Run ${place + 1}: ${title}`)),
        );
      listed = ids;
      if (chooser.value !== run?.id) chooser.value = run?.id;
      chooser.hidden = runs.length < 2;
      files.set(run?.state === "finished" ? run.id : null);
      tabs.set(view);
      for (const [name, part] of Object.entries(views)) part.element.hidden = name !== view;
      views[view].render();
    },
  };
}
