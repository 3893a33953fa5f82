/** Colours for canvases and Plotly, which cannot read CSS. They follow Streamlit's theme. */

/**
 * @typedef {object} Theme
 * @property {boolean} dark
 * @property {string} ink
 * @property {string} paper
 * @property {string} faint for grid lines
 * @property {string} font
 * @property {number} size of text, in pixels
 * @property {string[]} runs a colour for each run
 * @property {[number[], number[]]} ground RGB of the lowest and the highest ground
 */

// Chosen to differ under the common kinds of colour blindness. Each run also has a shape and a number.
const LIGHT = {
  runs: ["#d14900", "#0b57d0", "#00805c", "#b0208c", "#222831", "#967000", "#6b3fd4", "#007f9e"],
  ground: [
    [252, 253, 254],
    [150, 173, 196],
  ],
};
const DARK = {
  runs: ["#ff9440", "#66b3ff", "#3ddca5", "#ff85d0", "#f2f4f8", "#f5d93f", "#b69cff", "#5fe3f2"],
  ground: [
    [10, 14, 21],
    [70, 88, 112],
  ],
};

/** @param {HTMLElement} root @returns {Theme} */
export function themeOf(root) {
  const style = getComputedStyle(root);
  const dark = Number(style.color.match(/\d+/)[0]) > 128;
  return {
    ...(dark ? DARK : LIGHT),
    dark,
    ink: style.color,
    paper: style.getPropertyValue("--paper"),
    faint: dark ? "rgba(255,255,255,0.13)" : "rgba(0,0,0,0.11)",
    font: style.fontFamily,
    size: Number.parseFloat(style.fontSize),
  };
}

/** A new theme, or a new size of window and so of text. @param {HTMLElement} root @param {AbortSignal} signal @param {(theme: Theme) => void} listener */
export function onRestyle(root, signal, listener) {
  const restyle = () => listener(themeOf(root));
  // The root's colour has a brief transition so that a new theme can be heard.
  root.addEventListener("transitionend", (event) => event.target === root && restyle());
  addEventListener("resize", restyle, { signal });
}

/** @param {Theme} theme @param {number} height 0 for the lowest ground and 1 for the highest */
export function groundColour({ ground: [low, high] }, height) {
  return `rgb(${low.map((from, i) => Math.round(from + height * (high[i] - from))).join()})`;
}

/** The ground's colours from low to high, as a CSS background. @param {Theme} theme */
export const groundRamp = (theme) =>
  `linear-gradient(90deg, ${[0, 1].map((end) => groundColour(theme, end))})`;
