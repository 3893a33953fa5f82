/** Numbers as the pages write them. */

/** @param {number} value @param {number} [digits] significant ones */
export function formatNumber(value, digits = 3) {
  if (!Number.isFinite(value)) return "–";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const text = size !== 0 && (size < 1e-4 || size >= 1e7) ? rounded.toExponential() : String(rounded);
  return text.replace("e+", "e");
}

/** @param {number} value */
export const count = (value) => value.toLocaleString("en");

/** @param {number} fraction @param {number} [decimals] */
export const percent = (fraction, decimals = 2) => `${(100 * fraction).toFixed(decimals)}%`;

/** The next round number, so that an axis seldom moves. @param {number} value */
export function roundedUp(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * [1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10.1].find((leading) => leading * decade > value);
}
