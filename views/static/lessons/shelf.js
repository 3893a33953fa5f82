/** The lessons on offer, the way from one step to the next, and what this browser has finished. */

/**
 * @typedef {import("./address.js").Place} Place
 * @typedef {{number: number, title: string, summary: string, part: string, steps: number}} Entry
 *
 * @typedef {object} Step as in server/lessons.py, whose HTML is safe
 * @property {string} title
 * @property {string} html
 * @property {"race" | "network" | "speed-memory" | "study"} picture
 * @property {import("../explorer/session.js").Scene | null} scene
 * @property {any} surface
 * @property {Record<string, any> | null} network
 * @property {{owner: string, run: number | null, key: string}[]} controls
 * @property {{html: string, options: string[], answer: number, why: string} | null} question
 * @property {{html: string, hint: string} | null} challenge
 */

const FINISHED = "errorscape finished lessons";

/** Titles, since a lesson's number changes as a lecturer adds others. @returns {string[]} */
function finishedTitles() {
  try {
    return [...JSON.parse(localStorage[FINISHED])];
  } catch {
    return [];
  }
}

export class Shelf {
  /** @type {Map<number, Promise<{number: number, title: string, steps: Step[]}>>} */
  #fetched = new Map();
  #socket;

  /** @param {import("../shared/socket.js").Socket} socket @param {Entry[]} entries */
  constructor(socket, entries) {
    [this.#socket, this.entries] = [socket, entries];
  }

  /** @param {number} number */
  lesson(number) {
    if (!this.#fetched.has(number)) {
      const asked = this.#socket.ask("lesson", { number });
      asked.catch(() => this.#fetched.delete(number));
      this.#fetched.set(number, asked);
    }
    return this.#fetched.get(number);
  }

  /** @param {Place} place @returns {Place | null} */
  after({ lesson, step }) {
    if (step < this.entries[lesson - 1].steps) return { lesson, step: step + 1 };
    return this.entries[lesson] ? { lesson: lesson + 1, step: 1 } : null;
  }

  /** @param {Place} place @returns {Place | null} */
  before({ lesson, step }) {
    if (step > 1) return { lesson, step: step - 1 };
    return lesson > 1 ? { lesson: lesson - 1, step: this.entries[lesson - 2].steps } : null;
  }

  /** @returns {Entry[]} */
  get finished() {
    const titles = finishedTitles();
    return this.entries.filter(({ title }) => titles.includes(title));
  }

  /** @param {number} number */
  finish(number) {
    const titles = new Set([...finishedTitles(), this.entries[number - 1].title]);
    try {
      localStorage[FINISHED] = JSON.stringify([...titles]);
    } catch {
      // The browser forbids storage, and the lessons work without their ticks.
    }
  }
}
