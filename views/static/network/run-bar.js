/** Choosing a run, and getting one when there is none. */

import { h, select, setText } from "../shared/dom.js";
import { runFiles } from "./run-files.js";

/**
 * @typedef {import("./main.js").Context} Context
 * @typedef {import("./main.js").Part} Part
 */

/** Leaves an open menu alone unless its entries changed. @param {HTMLSelectElement} menu @param {[any, string][]} entries */
export function offer(menu, entries) {
  if (menu.dataset.entries === entries.join()) return;
  menu.dataset.entries = entries.join();
  menu.replaceChildren(...entries.map(([value, text]) => h("option", { value }, text)));
}

/** @param {Context} context @returns {Part} */
export function runBar({ session, link }) {
  const menu = select("Run", {}, (id) => session.choose(id));
  const about = h("span", { class: "grow soft about" });
  const files = runFiles({
    tell: session.tell,
    async onopen(id) {
      await session.refresh();
      if (session.runs.some((run) => run.id === id)) session.choose(id);
      else session.tell("That run's numbers blew up, so it left no network. The MNIST page has its curves.");
    },
  });
  const share = link.shareButton(
    () => "They hold the view, but not your run: others see a network of their own.",
  );
  return {
    element: h("div", { class: "row run-bar" }, menu, about, files.element, share),
    render() {
      const { run, runs } = session;
      offer(
        menu,
        runs.map(({ id, title }) => [id, title]),
      );
      Object.assign(menu, { hidden: !run, value: run?.id });
      setText(about, run?.about ?? "");
      files.set(run?.id ?? null);
      share.hidden = !run;
    },
  };
}

/** @param {Context} context @returns {Part} */
export function invitation({ session }) {
  const train = h("button", { type: "button", class: "primary", onclick: begin }, "Train one now");
  const progress = h("progress", { "aria-label": "Training" });
  const standing = h("p", { role: "status" });
  const training = h("div", { class: "standing" }, standing, progress);
  const mnist = h("a", { href: "mnist" }, "MNIST page");
  const element = h(
    "section",
    { class: "card invitation" },
    h("h3", {}, "This page looks inside a trained network"),
    h("p", {}, "See the valley that training went down, and draw digits for the network to read."),
    train,
    training,
    h(
      "p",
      { class: "soft" },
      "It trains twice, from different first weights. Or design your own on the ",
      mnist,
      ", or open a saved run.",
    ),
  );

  function begin() {
    session.training = 0;
    session.onchange();
    session.refresh({ train: true });
  }
  return {
    element,
    render() {
      element.hidden = !!session.run;
      train.hidden = session.training !== null;
      training.hidden = !train.hidden;
      progress.value = session.training ?? 0;
      setText(standing, session.waiting ?? "Training…");
    },
  };
}
