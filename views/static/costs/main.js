/** The page Speed against memory: starts the measurements, and charts them as they arrive. */

import { h, select, setText } from "../shared/dom.js";
import { count } from "../shared/numbers.js";
import { connect } from "../shared/page.js";
import { SlicedWork } from "../shared/slices.js";
import { shareButton } from "../sharing/share.js";
import { costsView } from "./view.js";

const GOALS = { 0.01: "0.01", 0.001: "0.001", 0.0001: "0.0001", 0.00001: "0.00001" };
const FIRST_GOAL = "0.001";
const ABOUT =
  "Each method fits a sine curve of 64 points, with two hidden layers of growing width. " +
  "The server measures it as you watch. Memory is the method's state and scratch space.";

/** @param {SlicedWork} work */
function standing({ state, report, refusal }) {
  if (refusal) return refusal;
  if (state !== "running") return state === "done" ? "Finished." : "Stopped.";
  const [done, methods] = [report?.cells.length, report?.methods];
  const size = report?.sizes[Math.floor(done / methods.length)];
  return size ? `Measuring ${methods[done % methods.length].title} on ${count(size)} weights…` : "Measuring…";
}

/** @param {HTMLElement} root @param {AbortSignal} signal */
export function start(root, signal) {
  const { socket, tell } = connect(root, signal);
  const work = new SlicedWork(socket, "start fitting", render, signal);
  const view = costsView(root, signal);
  const measure = () => work.start({ work: "costs", recipe: { goal: Number(goals.value) } });
  const goals = select("Target E", GOALS, (goal) => {
    history.replaceState(history.state, "", `?goal=${goal}`);
    measure();
  });
  const linked = new URLSearchParams(location.search).get("goal") ?? FIRST_GOAL;
  goals.value = Object.hasOwn(GOALS, linked) ? linked : FIRST_GOAL;
  if (linked !== goals.value) tell(`This link's target is not on offer, so the target is ${FIRST_GOAL}.`);

  const onclick = () => (work.state === "running" ? work.stop() : measure());
  const button = h("button", { type: "button", class: "grow", onclick });
  const status = h("p", { role: "status" });
  const card = h(
    "section",
    { class: "card" },
    h("p", {}, ABOUT),
    h("label", { class: "row" }, "Target E", goals),
    h("div", { class: "row" }, button, shareButton({ signal })),
    status,
  );
  root.append(h("div", { class: "side" }, card, view.legend), view.charts);

  function render() {
    setText(button, work.state === "running" ? "Stop" : "Run again");
    setText(status, standing(work));
    status.className = work.refusal ? "problem" : "soft";
    view.show(work.report);
  }
  measure();
}
