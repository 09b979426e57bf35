// A ranking, as the standings and the leaderboard show it. The second column names the row.

import { h } from "./dom.js";

/** @import {Child} from "./dom.js" */

/**
 * @param {string} label
 * @param {string[]} columns
 * @param {{cells: Child[], own: boolean, leader: boolean}[]} rows
 */
export function dataTable(label, columns, rows) {
  const head = h("tr", {}, ...columns.map((column) => h("th", { scope: "col" }, column)));
  const body = rows.map(({ cells, own, leader }) =>
    h(
      "tr",
      { class: leader && "leader", "aria-current": own ? "true" : null },
      ...cells.map((cell, at) => (at === 1 ? h("th", { scope: "row" }, cell) : h("td", {}, cell))),
    ),
  );
  const attributes = { class: "ranking", "aria-label": label };
  return h("table", attributes, h("thead", {}, head), h("tbody", {}, ...body));
}
