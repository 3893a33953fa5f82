/** Keeps the explorer's scene in the address, and for the way back from another page. */

import { noted } from "../shared/notes.js";

const LAST_LINK = "explorer";
// Browsers refuse more than about three changes of address a second.
const LINK_DELAY_MS = 350;

/** The address's scene, or the one left on another page, or "". */
export const openingLink = () => location.search || noted(LAST_LINK) || "";

/** @returns {(link: string) => void} */
export function linkKeeper() {
  const page = location.pathname;
  let [timer, written] = [0, 0];
  return (link) => {
    clearTimeout(timer);
    const write = () => {
      written = performance.now();
      noted(LAST_LINK, link);
      if (location.pathname === page) history.replaceState(history.state, "", `?${link}`);
    };
    timer = setTimeout(write, written + LINK_DELAY_MS - performance.now());
  };
}
