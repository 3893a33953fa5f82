/** How many cases the selected run takes for each step, and in which order. */

import { h, select, setText } from "../shared/dom.js";

const SIZES = [0, 1, 2, 4, 8, 16, 32];
const ORDERS = { random: "random order", fixed: "fixed order" };

/** @param {number} size */
const sizeText = (size) => ["full batch", "single cases"][size] ?? `batches of ${size}`;

/** For the legend. @param {Record<string, any>} settings */
export const batchText = ({ batch, order }) =>
  batch ? [sizeText(batch), order === "fixed" && ORDERS.fixed].filter(Boolean) : [];

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function batching({ session, playback }) {
  /** @param {Record<string, any>} settings */
  const edit = (settings) => {
    playback.skipToEnd();
    session.edit(() => Object.assign(session.selected.settings, settings));
  };
  const sizes = select("Cases in each step", {}, (size) => edit({ batch: Number(size) }));
  const orders = select("Order of the cases", ORDERS, (order) => edit({ order }));
  const reason = h("p", { class: "soft" });
  let offered = "";
  return {
    element: h("div", { class: "row batching" }, sizes, orders, reason),
    render() {
      const { data } = session.picture;
      this.element.hidden = !data;
      if (!data) return;
      const { batch = 0, order } = session.selected.settings;
      const rule = session.rule(session.selected.name);
      const choices = [...new Set([...SIZES.filter((size) => size < data.points.length), batch])];
      if (offered !== choices.join()) {
        offered = choices.join();
        sizes.replaceChildren(...choices.map((size) => h("option", { value: size }, sizeText(size))));
      }
      sizes.hidden = !rule.takes_batches && !batch;
      orders.hidden = !rule.takes_batches;
      orders.disabled = !batch;
      [sizes.value, orders.value] = [batch, order];
      setText(reason, sizes.hidden ? "This method needs the full batch." : "");
    },
  };
}
