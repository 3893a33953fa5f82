/** Start, pause and stop, with how far the race has come. */

import { h, setText } from "../shared/dom.js";
import { count, formatNumber } from "../shared/numbers.js";
import { isLive } from "./session.js";

const STATES = {
  running: "Training. Move a slider to steer it",
  paused: "Paused",
  failed: "The run failed on the server. Its log has the details",
};

/** @type {Record<string, (run: import("./session.js").Run) => string>} */
const FIGURES = {
  epoch: (run) => `${run.epochs.toFixed(1)} of ${formatNumber(run.form.epochs, 6)}`,
  "η now": (run) => formatNumber(run.eta, 2),
  "images a second": (run) => count(Number(run.images_a_second.toPrecision(3))),
  seconds: (run) => run.train_seconds.toFixed(1),
};

/** @param {import("./session.js").Session} session */
function statusOf({ run, runs, starting, choices }) {
  if (starting) return "Getting ready…";
  if (!run) return `Press Start to train a network on handwritten digits, on the ${choices.device}`;
  return (runs.length > 1 ? `Run ${run.place + 1}. ` : "") + (run.message ?? STATES[run.state]);
}

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function runBar({ session }) {
  // One button starts, pauses and resumes, so the keyboard's focus never has to move.
  const nextAction = () =>
    ({ running: "Pause", paused: "Resume" })[session.runs.find(isLive)?.state] ?? "Start";
  const press = () => {
    if (session.live) session.act(nextAction().toLowerCase());
    else if (!session.starting) session.start();
  };
  const main = h("button", { type: "button", class: "primary", onclick: press });
  const stop = h("button", { type: "button", onclick: () => session.act("stop") }, "Stop");
  const status = h("p", { class: "status", role: "status" });
  const progress = h("progress", { "aria-label": "Steps taken", max: 1, value: 0 });
  const figures = Object.entries(FIGURES).map(([name, read]) => ({ name, read, value: h("dd") }));
  const list = h("dl", {}, ...figures.map(({ name, value }) => h("div", {}, h("dt", {}, name), value)));

  return {
    element: h(
      "section",
      { class: "run-bar", "aria-label": "Run" },
      h("div", { class: "row buttons" }, main, stop),
      h("div", { class: "standing" }, status, progress),
      list,
    ),
    render() {
      const run = session.starting ? null : session.run;
      const race = session.runs.filter((other) => other.race === run?.race);
      setText(main, nextAction());
      main.disabled = !session.live && !!session.problem;
      stop.disabled = !session.live;
      setText(status, statusOf(session));
      status.dataset.status = run?.status ?? run?.state ?? "";
      progress.value = race.reduce((sum, one) => sum + one.steps / one.total_steps / race.length, 0);
      for (const { read, value } of figures) setText(value, run ? read(run) : "–");
    },
  };
}
