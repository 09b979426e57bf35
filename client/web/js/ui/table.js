// A ranking, as the standings and the leaderboard show it, and the control that pages a long table.

import { iconButton } from "./controls.js";
import { h, setText } from "./dom.js";

/** @import {Child} from "./dom.js" */

/**
 * The second column names the row.
 * @param {string} label
 * @param {string[]} columns
 * @param {{cells: Child[], own: boolean, leader: boolean}[]} rows
 */
export function dataTable(label, columns, rows) {
  const heads = columns.map((column) => h("th", { scope: "col", "data-column": column }, column));
  const head = h("tr", {}, ...heads);
  const body = rows.map(({ cells, own, leader }) =>
    h(
      "tr",
      { class: leader && "leader", "aria-current": own ? "true" : null },
      ...cells.map((cell, at) =>
        at === 1 ? h("th", { scope: "row" }, cell) : h("td", { "data-column": columns[at] }, cell),
      ),
    ),
  );
  const attributes = { class: "ranking", "aria-label": label };
  return h("table", attributes, h("thead", {}, head), h("tbody", {}, ...body));
}

export class Pager {
  first = 0;
  #count = 0;
  #size = 1;
  #range = h("span");
  #things;

  /** @param {string} things such as "Rows" @param {() => void} turned by the reader */
  constructor(things, turned) {
    this.#things = things;
    /** @param {"previous" | "next"} way @param {number} pages */
    const arrow = (way, pages) =>
      iconButton(way, `${things}: ${way}`, () => {
        this.turn(pages);
        turned();
      });
    this.element = h("div", "pager", arrow("previous", -1), this.#range, arrow("next", 1));
  }

  /** Cuts `count` things into pages, and stays on the one that holds `first`.
   * @param {number} count @param {number} size */
  cut(count, size) {
    this.#count = count;
    this.#size = size;
    this.first = this.first < count ? this.first - (this.first % size) : 0;
    this.element.hidden = count <= size;
    const last = Math.min(this.first + size, count);
    setText(this.#range, `${this.#things} ${this.first + 1}–${last} of ${count}`);
  }

  /** The first page follows the last. @param {number} pages */
  turn(pages) {
    const all = Math.ceil(this.#count / this.#size) || 1;
    this.first = ((this.first / this.#size + pages + all) % all) * this.#size;
  }
}
