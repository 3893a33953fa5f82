/** Keeps a page's settings in its address. server/page_links.py reads them, and checks them before they are kept. */

import { noted } from "../shared/notes.js";
import { newestWins, Refusal, Socket } from "../shared/socket.js";
import { shareButton } from "./share.js";

/** @typedef {Record<string, any>} Fields a list is given once for each item, and null is left out */

const VERSION = 1;
// Browsers refuse more than about three changes of address a second.
const DELAY_MS = 350;
const BEHIND = "The settings have a mistake, so they hold the last ones that had none.";

/** Signs that need no escape in a query stay readable. @param {Fields} fields */
const queryOf = (fields) =>
  String(
    new URLSearchParams(
      Object.entries({ v: VERSION, ...fields }).flatMap(([key, values]) =>
        [values ?? []].flat().map((value) => [key, value]),
      ),
    ),
  ).replace(/%(3A|2C|3D|2F)/g, decodeURIComponent);

export class PageLink {
  #page;
  #signal;
  #socket;
  #path = location.pathname;
  #wanted = "";
  #kept = "";
  #isBehind = false;

  /** @param {string} page as server/page_links.py names it @param {AbortSignal} signal */
  constructor(page, signal) {
    // On the page's own socket, a check would wait behind the page's work.
    [this.#page, this.#signal, this.#socket] = [page, signal, new Socket(signal)];
  }

  /**
   * The address's settings, or those that this tab last had on the page.
   * @param {(message: string) => void} tell hears what is wrong with a damaged link
   * @returns {Promise<Record<string, any> | null>} null if there are none to use
   */
  async read(tell) {
    const query = location.search || noted(this.#page);
    return query ? this.#ask(query, tell) : null;
  }

  /** Costs nothing when they are as before. @param {Fields} fields */
  write(fields) {
    const query = queryOf(fields);
    if (query === this.#wanted) return;
    this.#wanted = query;
    this.#keep();
  }

  /** @param {() => string} leftOut what the link does not hold */
  shareButton(leftOut) {
    return shareButton({
      signal: this.#signal,
      link: () => `${location.origin}${this.#path}?${this.#kept}`,
      leftOut: () => (this.#isBehind ? BEHIND : leftOut()),
    });
  }

  #keep = newestWins(async () => {
    const query = this.#wanted;
    this.#isBehind = !(await this.#ask(query));
    if (this.#isBehind) return;
    noted(this.#page, query);
    this.#kept = query;
    if (location.pathname === this.#path) history.replaceState(history.state, "", `?${query}`);
    await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
  });

  /** @param {string} link @param {(message: string) => void} [onrefusal] */
  async #ask(link, onrefusal) {
    try {
      return await this.#socket.ask("read link", { page: this.#page, link });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      onrefusal?.(error.message);
      return null;
    }
  }
}
