/** How a page starts: a connection that reports its troubles, and parts that follow a session and the theme. */

import { h, notice } from "./dom.js";
import { Socket } from "./socket.js";
import { onRestyle } from "./theme.js";

/** @typedef {{element: HTMLElement, render: () => void}} Part */

/** `tell` shows a message over the page, or clears it. @param {HTMLElement} root @param {AbortSignal} signal */
export function connect(root, signal) {
  const { element, show: tell } = notice();
  root.append(element);
  return { socket: new Socket(signal, tell), tell };
}

/** Put each region's parts in an element of its name. @param {HTMLElement} root @param {Record<string, Part[]>} regions */
export function layOut(root, regions) {
  for (const [name, parts] of Object.entries(regions))
    root.append(h("div", { class: name }, ...parts.map(({ element }) => element)));
  return Object.values(regions).flat();
}

/**
 * Render at each change of the session, the theme or the window's size.
 * @param {HTMLElement} root
 * @param {{session: {onchange: () => void}, theme: import("./theme.js").Theme, signal: AbortSignal}} context
 * @param {() => void} render
 */
export function keepRendering(root, context, render) {
  context.session.onchange = render;
  onRestyle(root, context.signal, (theme) => {
    context.theme = theme;
    render();
  });
}
