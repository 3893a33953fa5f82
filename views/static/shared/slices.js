/** Long work on the server, which advances a slice each time that it is asked. See server/slices.py. */

import { newestWins, Refusal } from "./socket.js";
import { browserToken } from "./token.js";

const FRAME_MS = 33;
const BUSY_MS = 400;

export class SlicedWork {
  /** @type {"running" | "done" | "stopped" | "refused"} */
  state = "stopped";
  /** The server's latest word on the work. @type {Record<string, any> | null} */
  report = null;
  refusal = "";
  /** What is still to be started. @type {object | null} */
  #order = null;
  #owner = { token: browserToken(), tab: String(Math.random()) };
  #socket;
  #starting;
  #onchange;

  /**
   * @param {import("./socket.js").Socket} socket @param {string} starting the request that starts such work
   * @param {() => void} onchange @param {AbortSignal} signal
   */
  constructor(socket, starting, onchange, signal) {
    [this.#socket, this.#starting, this.#onchange] = [socket, starting, onchange];
    signal.addEventListener("abort", () => Object.assign(this, { state: "stopped" }));
  }

  /** In place of whatever is running. @param {object} order */
  start(order) {
    [this.#order, this.state, this.report, this.refusal] = [order, "running", null, ""];
    this.#onchange();
    this.#follow();
  }

  stop() {
    this.state = "stopped";
    this.#onchange();
  }

  #follow = newestWins(async () => {
    while (this.state === "running") {
      const [order, sent] = [this.#order, performance.now()];
      const reply = await this.#ask(order);
      if (order !== this.#order || this.state !== "running") continue;
      if (reply.state !== "busy") {
        this.#order = null;
        Object.assign(this, reply);
        this.#onchange();
      }
      const wait = reply.state === "busy" ? BUSY_MS : sent + FRAME_MS - performance.now();
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  });

  /** @param {object | null} order */
  async #ask(order) {
    try {
      return await this.#socket.ask(order ? this.#starting : "next slice", { ...this.#owner, ...order });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { state: "refused", refusal: error.message };
    }
  }
}
