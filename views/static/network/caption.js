/** The words around the picture: what it shows, how far to trust it, and how much is still to be measured. */

import { h, setText } from "../shared/dom.js";
import { count, formatNumber, percent } from "../shared/numbers.js";
import { groundRamp } from "../shared/theme.js";

/** @param {number} share */
const shareText = (share) => (share < 0.01 ? `${formatNumber(100 * share, 2)}%` : percent(share, 1));

/** @param {string} kind @param {import("./survey.js").Survey} survey @param {string} weights */
function wording(kind, { surface, line }, weights) {
  if (line) {
    const hill = `A hill lies between the two ends, ${formatNumber(line.hill)} above the higher one.`;
    const finding = line.hill === null ? "" : line.hill > 0 ? hill : "No hill lies between the two ends.";
    return [finding, `All ${weights} weights move together, in a straight line.`];
  }
  if (!surface) return ["", ""];
  const finding = `This plane captures ${shareText(surface.share)} of the path through ${weights} weights.`;
  return kind === "path"
    ? [finding, "x and y are the path's two main directions, and the line is its shadow on their plane."]
    : [finding, "x and y are random directions. A step of 1 moves each unit's weights by their own length."];
}

/**
 * @param {import("./main.js").Context} context
 * @param {import("./survey.js").Survey} survey
 * @param {{kind: string}} choice
 */
export function caption(context, survey, choice) {
  const [finding, method] = [h("strong", { class: "grow", role: "status" }), h("p", { class: "soft" })];
  const [chip, range] = [h("span", { class: "chip" }), h("span")];
  const key = h("span", { class: "row key" }, chip, range);
  const progress = h("progress", { "aria-label": "Points measured" });
  return {
    headline: h("div", { class: "row headline" }, finding, progress, key),
    element: method,
    render() {
      const { ground, line, work } = survey;
      const [found, how] = wording(choice.kind, survey, count(context.session.run?.weights ?? 0));
      const measures = ground ?? line;
      setText(finding, work.refusal || found);
      finding.classList.toggle("problem", !!work.refusal);
      setText(method, measures ? `${how} ${measures.basis}` : how);
      // Both keep their room: a picture that changed size as it finished would be measured all over again.
      progress.style.visibility = work.state === "running" ? "" : "hidden";
      key.style.visibility = ground ? "" : "hidden";
      progress.value = work.report?.done ?? 0;
      if (!ground) return;
      chip.style.background = groundRamp(context.theme);
      setText(range, `E ${formatNumber(ground.levels[0], 2)} to ${formatNumber(ground.levels.at(-1), 2)}`);
    },
  };
}
