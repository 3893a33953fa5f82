/** The choice between one race and many, the button that stops or repeats it, and how it stands. */

import { numberBox } from "../shared/controls.js";
import { h, segments, setText } from "../shared/dom.js";
import { count } from "../shared/numbers.js";

/** @param {import("./session.js").Session} session */
function standing({ work: { state, report, refusal }, form, awaitsTable }) {
  if (refusal) return refusal;
  if (awaitsTable) return "Upload a table to begin.";
  if (state === "stopped") return "Stopped.";
  if (!report || report.runs?.length < form.racers.length) return "Getting ready…";
  return `${report.widths.join(" → ")}: ${count(report.weights)} weights`;
}

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function runBar({ session, link }) {
  const { work, choices } = session;
  const kinds = segments("Work", { race: "One race", seeds: "Many seeds" }, (kind) =>
    session.edit({ work: kind }),
  );
  const onclick = () => (work.state === "running" ? work.stop() : session.run());
  const button = h("button", { type: "button", class: "go", onclick });
  const seeds = numberBox("Seeds", { kind: "whole", low: 1, high: choices.most.seeds }, (seeds) =>
    session.edit({ seeds }),
  );
  const howMany = h("label", { class: "row" }, "Seeds", seeds.element);
  const status = h("p", { class: "status soft grow", role: "status" });
  const share = link.shareButton(() =>
    session.form.data === "table" ? "They name your table's columns, but do not hold the table." : "",
  );
  return {
    element: h("div", { class: "row" }, kinds.element, button, howMany, status, share),
    render() {
      kinds.set(session.form.work);
      seeds.set(session.form.seeds);
      howMany.hidden = session.form.work !== "seeds";
      button.disabled = session.awaitsTable;
      setText(button, work.state === "running" ? "Stop" : "Run again");
      setText(status, standing(session));
      status.classList.toggle("problem", !!work.refusal);
    },
  };
}
