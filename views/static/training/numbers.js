/** Numbers as this page writes them. */

/** @param {number} value */
export const count = (value) => value.toLocaleString("en");

/** @param {number} fraction @param {number} [decimals] */
export const percent = (fraction, decimals = 2) => `${(100 * fraction).toFixed(decimals)}%`;

/** The next round number, so that an axis seldom moves. @param {number} value */
export function roundedUp(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * [1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10.1].find((leading) => leading * decade > value);
}
