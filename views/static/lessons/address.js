/** A step's address, such as ?lesson=4&step=2. */

/** @typedef {{lesson: number, step: number}} Place both from 1 */

/** @param {Place | null} place */
export function addressOf(place) {
  if (!place) return "";
  return `?lesson=${place.lesson}${place.step > 1 ? `&step=${place.step}` : ""}`;
}

/** @param {string} text @param {number} most */
const numberUpTo = (text, most) => (/^\d+$/.test(text.trim()) && Number(text) <= most ? Number(text) : 0);

/** @param {string} text */
const quoted = (text) => `“${text.length > 20 ? `${text.slice(0, 20)}…` : text}”`;

/**
 * The nearest place to the one that an address names, and what is wrong with the address, if anything.
 * @param {import("./shelf.js").Entry[]} entries
 * @returns {{place: Place | null, problem: string}}
 */
export function readAddress(entries, search = location.search) {
  const fields = new URLSearchParams(search);
  const [lessonText, stepText] = [fields.get("lesson"), fields.get("step") ?? "1"];
  if (lessonText === null) return { place: null, problem: "" };
  const lesson = numberUpTo(lessonText, entries.length);
  if (!lesson) {
    const problem = `There is no lesson ${quoted(lessonText)}. Choose one of the ${entries.length} here.`;
    return { place: null, problem };
  }
  const { steps } = entries[lesson - 1];
  const step = numberUpTo(stepText, steps);
  const problem = `Lesson ${lesson} has no step ${quoted(stepText)}, only 1 to ${steps}. This is its first.`;
  return { place: { lesson, step: step || 1 }, problem: step ? "" : problem };
}
