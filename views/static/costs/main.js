/** The page Speed against memory: starts the measurements, and charts them as they arrive. */

import { h, notice, select, setText } from "../shared/dom.js";
import { shareButton } from "../sharing/share.js";
import { costsView, FIRST_GOAL } from "./view.js";

const GOALS = { 0.01: "0.01", 0.001: "0.001", 0.0001: "0.0001", 0.00001: "0.00001" };
const ABOUT =
  "Each method fits a sine curve of 64 points, with two hidden layers of growing width, on the server and now. " +
  "Memory is the method's state and scratch space.";

/** @param {HTMLElement} root @param {AbortSignal} signal */
export function start(root, signal) {
  const { element: messageBox, show: tell } = notice();
  const view = costsView(root, tell, signal, () => setText(button, isRunning() ? "Stop" : "Measure again"));
  const isRunning = () => view.work.state === "running";
  const goals = select("Target E", GOALS, measure);
  const linked = new URLSearchParams(location.search).get("goal");
  goals.value = Object.hasOwn(GOALS, linked) ? linked : String(FIRST_GOAL);
  if (linked !== null && linked !== goals.value)
    tell(`This link's target is not on offer, so the target is ${goals.value}.`);

  function measure() {
    history.replaceState(history.state, "", `?goal=${goals.value}`);
    view.measure(Number(goals.value));
  }
  const onclick = () => (isRunning() ? view.work.stop() : measure());
  const button = h("button", { type: "button", class: "grow", onclick });
  const card = h(
    "section",
    { class: "card" },
    h("p", {}, ABOUT),
    h("label", { class: "row" }, "Target E", goals),
    h("div", { class: "row" }, button, shareButton({ signal })),
    view.status,
  );
  root.append(messageBox, h("div", { class: "side" }, card, view.legend), view.charts);
  view.measure(Number(goals.value));
}
