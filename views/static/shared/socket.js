/** The live socket: one reply for each request, in order, with reconnection. */

import { browserToken } from "./token.js";

const ARRAYS = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int8: Int8Array,
  uint8: Uint8Array,
};
const HEADER_START = 8;
const RETRY_MS = 1000;
const FULL_RETRY_MS = 15_000;
const TRY_AGAIN_LATER = 1013;
// The server speaks at least every two seconds while it works. See server/socket.py.
const PATIENCE_MS = 8000;

/** The reverse of server/wire.py. @param {ArrayBuffer} buffer */
function decode(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, HEADER_START, length));
  return JSON.parse(header, (_, value) =>
    value?.$array
      ? new ARRAYS[value.$array](buffer, HEADER_START + length + value.offset, value.length)
      : value,
  );
}

/** The server turned a request down. Its message is written for the user. */
export class Refusal extends Error {
  /** @param {string} message @param {Record<string, any>} [details] */
  constructor(message, details = {}) {
    super(message);
    this.details = details;
  }
}

export class Socket {
  /** @type {{text: string, resolve: (reply: any) => void, reject: (error: Refusal) => void}[]} */
  #waiting = [];
  /** @type {WebSocket} */
  #socket;
  #signal;
  #onStatus;
  #isDown = false;
  #watchdog = 0;
  #patience = PATIENCE_MS;

  /**
   * @param {AbortSignal} signal closes the socket for good
   * @param {(message: string) => void} [onStatus] told when the connection drops, and "" when it is back
   */
  constructor(signal, onStatus = () => {}) {
    [this.#signal, this.#onStatus] = [signal, onStatus];
    this.#connect();
    signal.addEventListener("abort", () => this.#hangUp());
  }

  #connect() {
    if (this.#signal.aborted) return;
    const address = new URL("../../live", import.meta.url);
    // Enough of the token to keep this browser's seat, and too little to be of use to whoever reads a log.
    address.searchParams.set("browser", browserToken().split("-")[0]);
    const socket = new WebSocket(address.href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      // Even a full server accepts a socket, to say so. Only a reply shows that the connection is back.
      if (this.#isDown && !this.#waiting.length) this.#enqueue({ ask: "are you there" }, Boolean, Boolean);
      else for (const { text } of this.#waiting) socket.send(text);
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ code, reason }) =>
      code === TRY_AGAIN_LATER ? this.#drop(reason, FULL_RETRY_MS) : this.#drop();
    this.#socket = socket;
    this.#watch();
  }

  /** @param {ArrayBuffer | string} data a reply, or the server's word that it is still working */
  #receive(data) {
    if (this.#isDown) this.#onStatus("");
    this.#isDown = false;
    const asked = typeof data !== "string" && this.#waiting.shift();
    this.#watch();
    if (!asked) return;
    const reply = decode(data);
    if (reply.error) asked.reject(new Refusal(reply.error, reply.details));
    else asked.resolve(reply);
  }

  /** After a phone's sleep or a change of network, a socket can be dead without ever closing. */
  #watch() {
    clearTimeout(this.#watchdog);
    if (!this.#waiting.length) return;
    this.#watchdog = setTimeout(() => {
      // It may only be slow, and then a large reply must get through in the end.
      this.#patience = Math.min(2 * this.#patience, 4 * PATIENCE_MS);
      this.#drop();
    }, this.#patience);
  }

  #drop(message = "The connection to Errorscape is lost. Trying again…", wait = RETRY_MS) {
    this.#hangUp();
    this.#isDown = true;
    this.#onStatus(message);
    // A whole hall loses its connection at once, and should not come back at once.
    setTimeout(() => this.#connect(), wait * (0.5 + Math.random()));
  }

  #hangUp() {
    clearTimeout(this.#watchdog);
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
  }

  /** @param {object} request @param {(reply: any) => void} resolve @param {(error: Refusal) => void} reject */
  #enqueue(request, resolve, reject) {
    const text = JSON.stringify(request);
    // The server closes the connection on a message this large, and resending it would never end.
    if (text.length > 200_000) return reject(new Refusal("That is too long to send."));
    this.#waiting.push({ text, resolve, reject });
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(text);
    if (this.#socket.onclose && this.#waiting.length === 1) this.#watch();
  }

  /**
   * A request that a dropped connection left unanswered is sent again.
   * @param {string} ask the name of a handler in server/handlers.py
   * @param {object} [body]
   * @returns {Promise<any>}
   */
  ask(ask, body = {}) {
    return new Promise((resolve, reject) => this.#enqueue({ ask, ...body }, resolve, reject));
  }
}

/**
 * Keep one call of `work` in flight. However often it is asked for meanwhile, it then runs once more.
 * @param {() => Promise<void>} work
 */
export function newestWins(work) {
  let [busy, stale] = [false, false];
  return async () => {
    stale = true;
    if (busy) return;
    busy = true;
    try {
      while (stale) {
        stale = false;
        await work();
      }
    } finally {
      busy = false;
    }
  };
}
