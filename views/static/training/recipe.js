/** What the controls hold, and how the server wants it spelled. */

/**
 * @typedef {object} Form the choices that the racers share
 * @property {"mlp" | "lenet5"} kind
 * @property {string} layers
 * @property {string} activation
 * @property {string} init a name, or the r of U(−r, r)
 * @property {string} scaling
 * @property {string} shuffle
 * @property {number} batch
 * @property {number} epochs
 * @property {number} seed
 *
 * @typedef {object} Phase a stretch of a run under one rule
 * @property {string} rule
 * @property {Record<string, import("../shared/controls.js").Value>} values the rule's settings
 * @property {number} until the share of the run at which it ends
 * @property {number[] | null} factors each layer's η over the first layer's, if they differ
 *
 * @typedef {Phase[]} Racer
 */

const LENET_LAYERS = 5;

/** @param {Form} form */
export const recipeOf = ({ kind, layers, ...rest }) => ({
  model: kind === "mlp" ? `mlp:${layers}` : kind,
  ...rest,
});

/** Layers of weights. @param {Form} form */
export const layerCount = ({ kind, layers }) =>
  kind === "mlp" ? layers.split(/[\s,]+/).filter(Boolean).length + 1 : LENET_LAYERS;

/** A layer that was added since takes the η of the one before it. @param {Phase} phase @param {Form} form */
export const layerEtas = ({ values, factors }, form) =>
  Array.from({ length: layerCount(form) }, (_, layer) =>
    Number((values.eta * (factors[layer] ?? factors.at(-1))).toPrecision(6)),
  );

/** η, and whichever other settings are not the rule's defaults. @param {Phase} phase @param {Form} form @param {any} rule */
export function settingsOf(phase, form, rule) {
  const moved = Object.entries(phase.values).filter(
    ([key, value]) => key === "eta" || value !== rule.defaults[key],
  );
  return { ...Object.fromEntries(moved), ...(phase.factors && { eta: layerEtas(phase, form).join("/") }) };
}

/** As `--optimizer` takes it. @param {Racer} racer @param {Form} form @param {(name: string) => any} ruleNamed */
export function spell(racer, form, ruleNamed) {
  const phases = racer.map((phase, place) => {
    const settings = settingsOf(phase, form, ruleNamed(phase.rule));
    if (place < racer.length - 1) settings.until = phase.until;
    const pairs = Object.entries(settings).map(([key, value]) => `${key}=${value}`);
    return pairs.length ? `${phase.rule}:${pairs.join(",")}` : phase.rule;
  });
  return phases.join(" then ");
}
