/** A tiny network in a lesson: one case passes forward and back, a stage at a time. */

import { Playback, playbackBar } from "../explorer/playback.js";
import { settingsForm } from "../shared/controls.js";
import { h, prefersStillness, setText } from "../shared/dom.js";
import { newestWins, Refusal } from "../shared/socket.js";
import { networkDiagram, written } from "./network-diagram.js";

const STAGES_A_SECOND = 0.8;
/** By the stage's name in experiments/teaching/tiny_network.py. */
const CAPTIONS = {
  inputs: ["The inputs go in", "x₁ and x₂"],
  sums: ["Forward: weighted sums", "z₁ = w₁₁x₁ + w₁₂x₂ + b₁"],
  activations: ["Forward: activations", "h₁ = f(z₁)"],
  output: ["Forward: the output", "y = v₁h₁ + v₂h₂ + c"],
  loss: ["The loss", "E = (y − t)²"],
  "output-delta": ["Back: the output's delta", "δ = 2(y − t)"],
  "hidden-deltas": ["Back: the hidden deltas", "δ₁ = f′(z₁) v₁ δ"],
  gradients: ["Each weight's gradient", "g = δ × the weight's input, and a bias's is δ"],
};

/** @param {import("./main.js").Page} page @param {() => void} onchange @returns {Promise<import("./pictures.js").Picture>} */
export async function networkPicture({ socket, tell, signal }, onchange) {
  /** Each step's opening numbers. @type {WeakMap<import("./shelf.js").Step, any>} */
  const fetched = new WeakMap();
  let [network, reply, form, painted, isVeiled, isStepped] = [null, null, null, "", false, false];
  // To the playhead, the pass is one run whose steps are its stages.
  const [pass, view] = [{ steps: 0 }, { step: null }];
  const asRace = {
    picture: { runs: [pass] },
    scene: { view },
    look: (change) => Object.assign(view, change),
  };
  const playback = Object.assign(new Playback(asRace, signal), { speed: STAGES_A_SECOND });
  const [diagram, bar] = [networkDiagram(), playbackBar({ playback }, "stage")];
  const [stageName, formula, history] = [h("b"), h("span"), h("span", { class: "soft" })];
  const controls = h("fieldset", { class: "card controls", "aria-label": "Controls" });

  playback.onmove = () => {
    if (isVeiled && !playback.isWaiting) {
      isVeiled = false;
      return render();
    }
    const stage = Math.floor(playback.time);
    if (painted !== String(stage)) diagram.render(reply, stage, pass.steps);
    painted = String(stage);
    diagram.animate(playback.time);
    const [name, sum] = CAPTIONS[reply.stages[Math.ceil(playback.time)]];
    setText(stageName, name);
    setText(formula, sum.replace("f(", `${reply.network.activation}(`));
    bar.animate();
  };

  function render() {
    const { losses, loss } = reply.flow;
    const { steps } = reply.network;
    const taken = `${steps} ${steps > 1 ? "steps" : "step"}`;
    setText(
      history,
      steps && !isVeiled ? `${taken} took E from ${written(losses[0])} to ${written(loss)}` : "",
    );
    [pass.steps, painted] = [reply.stages.indexOf(reply.network.up_to), ""];
    controls.disabled = isVeiled;
    form.set(network);
    bar.render();
    playback.onmove();
    onchange();
  }

  const refresh = newestWins(async () => {
    const asked = network;
    try {
      const answer = await socket.ask("tiny network", { network });
      if (asked !== network) return;
      reply = answer;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return tell(error.message);
    }
    render();
  });

  /** @param {string} key @param {import("../shared/controls.js").Value} value */
  function adjust(key, value) {
    network[key] = value;
    playback.skipToEnd();
    refresh();
  }

  /** @param {import("./shelf.js").Step} step */
  async function prepare(step) {
    if (!fetched.has(step)) fetched.set(step, await socket.ask("tiny network", { network: step.network }));
  }

  function release() {
    if (!playback.isWaiting) return;
    if (prefersStillness()) playback.seek(playback.end);
    else playback.play();
  }

  return {
    element: h(
      "div",
      { class: "lesson-picture tiny-network" },
      h("p", { class: "stage-name" }, stageName, formula, history),
      h("div", { class: "board" }, diagram.element),
      bar.element,
      controls,
    ),
    playback,
    get isVeiled() {
      return isVeiled;
    },
    prepare,
    prefetch: prepare,
    show(step, opening) {
      playback.skipToEnd();
      [network, reply, isVeiled, isStepped] = [
        { ...step.network },
        fetched.get(step),
        opening.isVeiled,
        opening.waits,
      ];
      // A question keeps back only the last stage, since the earlier ones are what to reason from.
      view.step = isVeiled ? Math.max(0, reply.stages.indexOf(network.up_to) - 1) : null;
      playback.isWaiting = true;
      const settings = step.controls.map(({ key }) => reply.settings.find((each) => each.key === key));
      form = settingsForm(settings, adjust);
      controls.replaceChildren(form.element);
      controls.hidden = !settings.length;
      render();
      if (!isVeiled && !opening.waits) release();
    },
    hide: () => playback.skipToEnd(),
    release,
    /** A lecturer takes the stages one press at a time. */
    advance() {
      if (playback.time >= playback.end || !(isStepped || playback.isWaiting)) return false;
      if (isStepped) playback.play(Math.floor(playback.time) + 1 + playback.playing);
      else release();
      return true;
    },
    fullPage: () => null,
    attempt: () => ({ network: reply.network }),
  };
}
