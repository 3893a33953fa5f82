/** Numbers as this page writes them. */

/** @param {number} value */
export const count = (value) => value.toLocaleString("en");

/** @param {number} fraction @param {number} [decimals] */
export const percent = (fraction, decimals = 2) => `${(100 * fraction).toFixed(decimals)}%`;
