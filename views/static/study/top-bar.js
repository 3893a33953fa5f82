/** Which results are on show and what made them, with the controls that run the study here. */

import { h, segments, select, setText } from "../shared/dom.js";
import { count } from "../shared/numbers.js";
import { shareButton } from "../sharing/share.js";

const SOURCES = { tuned: "Tuned η", literal: "Its own η = 1e-6", rerun: "Your run" };
const NEXT_ACTION = { running: "Pause", paused: "Resume" };

/** @param {import("./session.js").Session} session */
function statusOf({ rerun, starting }) {
  if (starting) return "Getting ready…";
  if (!rerun) return "";
  const done = `${rerun.done} of ${rerun.rows.length} rows done`;
  return rerun.state === "paused" ? `Paused: ${done}` : done;
}

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function topBar({ session, signal }) {
  const { short, full } = session.opening.lengths;
  const sources = segments("Results", SOURCES, (source) => {
    history.replaceState(history.state, "", source === "literal" ? "?results=literal" : location.pathname);
    session.set({ source });
  });
  const leftOut = () => (session.source === "rerun" ? "It does not hold your own run." : "");
  const length = select(
    "Steps a row",
    { [short]: `Short: ${count(short)} steps`, [full]: `Full: ${count(full)} steps` },
    () => {},
  );
  const eta = select("Step sizes", { false: "with tuned η", true: "with η = 1e-6" }, () => {});
  const press = () => {
    const action = NEXT_ACTION[session.rerun?.state];
    if (action) session.act(action.toLowerCase());
    else if (!session.starting) session.start({ steps: Number(length.value), literal: eta.value === "true" });
  };
  const main = h("button", { type: "button", class: "primary", onclick: press });
  const clear = h("button", { type: "button", onclick: () => session.act("clear") }, "Clear");
  const status = h("p", { class: "status", role: "status" });
  const [command, hardware] = [h("code"), h("span")];

  return {
    element: h(
      "header",
      {},
      h("h1", {}, "Eight ways to train LeNet-5"),
      h("p", { class: "soft origin" }, "J. Lind's 2019 study, run again by ", command, " on ", hardware),
      sources.element,
      h("div", { class: "row rerun" }, status, main, length, eta, clear, shareButton({ signal, leftOut })),
    ),
    render() {
      const { rerun, shown } = session;
      const live = rerun?.state in NEXT_ACTION;
      sources.set(session.source);
      sources.element.lastChild.disabled = clear.hidden = !rerun;
      length.disabled = eta.disabled = live;
      if (live) [length.value, eta.value] = [rerun.steps, rerun.literal];
      setText(main, NEXT_ACTION[rerun?.state] ?? "Run here");
      setText(status, statusOf(session));
      setText(command, shown.command);
      setText(hardware, shown.hardware);
    },
  };
}
