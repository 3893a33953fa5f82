/** The page Speed against memory: charts the recorded measurements, or new ones as they arrive. */

import { h, select, setText } from "../shared/dom.js";
import { count } from "../shared/numbers.js";
import { connect } from "../shared/page.js";
import { SlicedWork } from "../shared/slices.js";
import { shareButton } from "../sharing/share.js";
import { costsView } from "./view.js";

const GOALS = { 0.01: "0.01", 0.001: "0.001", 0.0001: "0.0001", 0.00001: "0.00001" };
const ABOUT =
  "Each method fits a sine curve of 64 points, with two hidden layers of growing width. " +
  "Memory is the method's state and scratch space.";

/** @param {SlicedWork} work */
function standing({ state, report, refusal }) {
  if (refusal) return refusal;
  if (state !== "running") return state === "done" ? "Finished." : "Stopped.";
  const [done, methods] = [report?.cells.length, report?.methods];
  const size = report?.sizes[Math.floor(done / methods.length)];
  return size ? `Measuring ${methods[done % methods.length].title} on ${count(size)} weights…` : "Measuring…";
}

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const { socket, tell } = connect(root, signal);
  // Measuring takes a minute or two and 125 MB, which a hall cannot spend just on opening the page.
  const recorded = await socket.ask("recorded costs");
  if (signal.aborted) return;
  const firstGoal = String(recorded.goal);
  let isRecorded = true;
  const work = new SlicedWork(socket, "start fitting", render, signal);
  const view = costsView(root, signal);
  const measure = () => {
    isRecorded = false;
    work.start({ work: "costs", recipe: { goal: Number(goals.value) } });
  };
  const goals = select("Target E", GOALS, (goal) => {
    history.replaceState(history.state, "", `?goal=${goal}`);
    measure();
  });
  const linked = new URLSearchParams(location.search).get("goal") ?? firstGoal;
  goals.value = Object.hasOwn(GOALS, linked) ? linked : firstGoal;
  if (linked !== goals.value) tell(`This link's target is not on offer, so the target is ${firstGoal}.`);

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
    setText(button, work.state === "running" ? "Stop" : "Measure here");
    setText(status, isRecorded ? `Measured on ${recorded.hardware}.` : standing(work));
    status.className = work.refusal ? "problem" : "soft";
    view.show(isRecorded ? recorded : work.report);
  }
  if (goals.value === firstGoal) render();
  else measure();
}
