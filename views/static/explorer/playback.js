/** The playhead, and the bar that moves it. */

import { h, iconButton, select, setIcon, setText } from "../shared/dom.js";

const SPEEDS = [1, 3, 10, 30, 100, 300, 1000];

export class Playback {
  /** Steps a second, or 0 to start slowly and speed up, which shows short and long runs alike. */
  speed = 0;
  onmove = () => {};
  /** @type {number | null} */
  #playhead = null;
  #frame = 0;
  #session;

  /** @param {import("./session.js").Session} session @param {AbortSignal} signal */
  constructor(session, signal) {
    this.#session = session;
    signal.addEventListener("abort", () => this.#halt());
  }

  get playing() {
    return this.#playhead !== null;
  }

  get end() {
    const { runs } = this.#session.picture;
    // Of many starts, others can take longer than the best one.
    const swarms = runs.flatMap((run) => run.flocks ?? []).filter((flock) => flock.kind === "paths");
    const longest = swarms.map(
      ({ points, per_frame, stride }) => (points.length / (2 * per_frame) - 1) * stride,
    );
    return Math.max(...runs.map((run) => run.steps), ...longest);
  }

  /** Steps shown so far. It has a fraction while playing. */
  get time() {
    return Math.min(this.#playhead ?? this.#session.scene.view.step ?? this.end, this.end);
  }

  play() {
    this.#halt();
    this.#playhead = this.time < this.end ? this.time : 0;
    this.#session.look({ step: null });
    let last = performance.now();
    const tick = () => {
      const now = performance.now();
      this.#playhead +=
        (Math.min(now - last, 100) / 1000) * (this.speed || Math.max(4, 0.8 * this.#playhead));
      last = now;
      if (this.#playhead < this.end) this.#frame = requestAnimationFrame(tick);
      else this.#halt();
      this.onmove();
    };
    tick();
  }

  /** Pause on a step. @param {number} step */
  seek(step) {
    this.#halt();
    this.#session.look({ step: step >= this.end ? null : Math.max(0, Math.floor(step)) });
    this.onmove();
  }

  /** Someone who moves a slider wants to see whole paths, unless they paused on a step. */
  skipToEnd() {
    this.#halt();
  }

  #halt() {
    cancelAnimationFrame(this.#frame);
    this.#playhead = null;
  }
}

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function playbackBar({ playback }) {
  const toggle = iconButton("play", "Play", () =>
    playback.playing ? playback.seek(playback.time) : playback.play(),
  );
  toggle.classList.add("primary");
  const back = iconButton("previous", "Step back", () => playback.seek(Math.ceil(playback.time) - 1));
  const forward = iconButton("next", "Step forward", () =>
    playback.seek(playback.time < playback.end ? playback.time + 1 : 0),
  );
  const scrub = h("input", { type: "range", min: 0, step: 1, class: "grow", "aria-label": "Step shown" });
  scrub.addEventListener("input", () => playback.seek(scrub.valueAsNumber));
  const counter = h("span", { class: "counter" });
  const speeds = { 0: "auto", ...Object.fromEntries(SPEEDS.map((speed) => [speed, `${speed}/s`])) };
  const speed = select("Playback speed", speeds, (value) =>
    Object.assign(playback, { speed: Number(value) }),
  );
  speed.title = "Playback speed in steps a second";
  return {
    element: h("div", { class: "row playback" }, toggle, back, forward, scrub, counter, speed),
    render() {
      scrub.max = playback.end;
    },
    animate() {
      setIcon(toggle, ...(playback.playing ? ["pause", "Pause"] : ["play", "Play"]));
      scrub.value = Math.floor(playback.time);
      setText(counter, `step ${Math.floor(playback.time)}`);
    },
  };
}
