/** The results on show: one of the two studies that ship, or this browser's own rerun. */

import { Refusal } from "../shared/socket.js";
import { browserToken } from "../shared/token.js";

/**
 * @typedef {Record<string, any>} Report a study, as server/study.py describes it
 * @typedef {"tuned" | "literal" | "rerun"} Source
 */

const POLL_MS = 200;

export class Session {
  /** @type {Source} */
  source = "tuned";
  /** @type {Report | null} */
  rerun = null;
  starting = false;
  /** Keys of the rows whose curves are drawn. @type {Set<string>} */
  drawn = new Set();
  /** The key of the row under the pointer. @type {string | null} */
  pointed = null;
  onchange = () => {};
  #nextPoll = 0;
  #socket;
  #tell;

  /**
   * @param {import("../shared/socket.js").Socket} socket
   * @param {(message: string) => void} tell
   * @param {AbortSignal} signal
   */
  constructor(socket, tell, signal) {
    [this.#socket, this.#tell] = [socket, tell];
    signal.addEventListener("abort", () => clearTimeout(this.#nextPoll));
  }

  /** @returns {Report} */
  get shown() {
    return this.source === "rerun" ? this.rerun : this.opening.shipped[this.source];
  }

  async loadShipped() {
    this.opening = await this.#socket.ask("study opening");
    for (const row of this.shown.rows) if (!row.is_ours) this.drawn.add(row.key);
  }

  async begin() {
    await this.loadShipped();
    await this.act("watch");
    if (new URLSearchParams(location.search).get("results") === "literal") this.source = "literal";
    else if (this.rerun) this.source = "rerun";
  }

  /** @param {Partial<Pick<Session, "source" | "pointed" | "starting">>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.onchange();
  }

  /** @param {string} key */
  toggle(key) {
    if (!this.drawn.delete(key)) this.drawn.add(key);
    this.onchange();
  }

  /** @param {{steps: number, literal: boolean}} plan */
  async start(plan) {
    this.#tell("");
    this.set({ starting: true });
    await this.act("start", plan);
    this.set({ starting: false, source: this.rerun ? "rerun" : this.source });
  }

  /** @param {"watch" | "start" | "pause" | "resume" | "clear"} action @param {object} [details] */
  async act(action, details = {}) {
    let refused = false;
    try {
      const { rerun } = await this.#socket.ask("study", { token: browserToken(), action, ...details });
      if (this.rerun && !rerun && action !== "clear") this.#tell("The server no longer has your run.");
      this.rerun = rerun;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#tell(error.message);
      refused = action !== "watch" || this.rerun?.state === "running";
    }
    clearTimeout(this.#nextPoll);
    // Each visit also tells the server that someone is still watching. A refusal pauses the rerun.
    if (refused || this.rerun?.state === "running")
      this.#nextPoll = setTimeout(() => this.act("watch"), POLL_MS);
    this.set({ source: this.source === "rerun" && !this.rerun ? "tuned" : this.source });
  }
}
