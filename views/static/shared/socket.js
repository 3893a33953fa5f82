/** The live socket: one reply for each request, in order, with reconnection. */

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

  /**
   * @param {AbortSignal} signal closes the socket for good
   * @param {(message: string) => void} [onStatus] told when the connection drops, and "" when it is back
   */
  constructor(signal, onStatus = () => {}) {
    this.#connect(signal, onStatus, false);
    signal.addEventListener("abort", () => this.#socket.close());
  }

  /** @param {AbortSignal} signal @param {(message: string) => void} onStatus @param {boolean} dropped */
  #connect(signal, onStatus, dropped) {
    const socket = new WebSocket(new URL("../../live", import.meta.url).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      if (dropped) onStatus("");
      for (const { text } of this.#waiting) socket.send(text);
    };
    socket.onmessage = ({ data }) => {
      const [reply, { resolve, reject }] = [decode(data), this.#waiting.shift()];
      if (reply.error) reject(new Refusal(reply.error, reply.details));
      else resolve(reply);
    };
    socket.onclose = () => {
      if (signal.aborted) return;
      onStatus("The connection to Errorscape is lost. Trying again…");
      setTimeout(() => signal.aborted || this.#connect(signal, onStatus, true), RETRY_MS);
    };
    this.#socket = socket;
  }

  /**
   * A request that a dropped connection left unanswered is sent again.
   * @param {string} ask the name of a handler in server/socket.py
   * @param {object} [body]
   * @returns {Promise<any>}
   */
  ask(ask, body = {}) {
    return new Promise((resolve, reject) => {
      const text = JSON.stringify({ ask, ...body });
      // The server closes the connection on a message this large, and resending it would never end.
      if (text.length > 200_000) return reject(new Refusal("That is too long to send."));
      this.#waiting.push({ text, resolve, reject });
      if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(text);
    });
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
