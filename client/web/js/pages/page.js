// What every page is given, and how a page keeps what it shows up to date.

import { refusedWith } from "../net/link.js";
import { complain } from "../ui/controls.js";

/** @import {Session} from "../net/session.js" */

/**
 * @typedef {object} Page
 * @property {Session} session
 * @property {HTMLElement} root the page's own; it is thrown away with the page
 * @property {AbortSignal} signal aborted when the user moves on
 */

/**
 * Runs `refresh` on each connection, and `ms` after each run while the tab is in view.
 * @param {Page} page @param {number} ms @param {() => Promise<unknown>} refresh
 */
export function poll({ session, signal }, ms, refresh) {
  let timer = 0;
  /** @param {boolean} wanted */
  const run = async (wanted) => {
    try {
      if (wanted && session.online) await refresh();
    } catch (error) {
      if (!refusedWith(error, "offline")) complain(error);
    }
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(() => run(!document.hidden), ms);
  };
  session.whenOnline(() => run(true), signal);
  signal.addEventListener("abort", () => clearTimeout(timer));
}
