// ?standings and ?standings=ID: a tournament's table and live boards, sized to fill a projector.

import { refusedWith } from "../net/link.js";
import { iconButton, lobbyLink, notice } from "../ui/controls.js";
import { fill, h, nameTag, redraw } from "../ui/dom.js";
import { Gallery } from "../ui/gallery.js";
import { setTitle } from "../ui/navigation.js";
import { dataTable } from "../ui/table.js";
import { percent } from "../ui/words.js";
import { poll } from "./page.js";

/** @import {Entrant, Standings, Tournament} from "../net/protocol.js" */
/** @import {Page} from "./page.js" */

const REFRESH_MS = 1000;
const BOARDS_SHOWN = 9;
const ROWS_A_COLUMN = 16;

/** @type {Record<string, string>} */
const WORDS = {
  "round-robin": "Round robin",
  swiss: "Swiss",
  preparing: "Preparing",
  running: "Live",
  paused: "Paused",
  finished: "Finished",
  buchholz: "Buchholz",
  "sonneborn-berger": "Sonneborn–Berger",
};

const COLUMNS = ["#", "Name", "Pts", "W–D–L", "TB", "Acc."];

/** @param {Entrant} entrant */
function entrantCells({ rank, name, points, wins, draws, losses, tiebreak, accuracy, withdrawn }) {
  return [
    rank,
    h("span", "entrant", nameTag(name), withdrawn && h("small", {}, "withdrew")),
    h("b", {}, points),
    `${wins}–${draws}–${losses}`,
    Math.round(tiebreak * 100) / 100,
    accuracy === null ? "–" : percent(accuracy, 1),
  ];
}

/** @param {Standings} standings @param {string} title the game's */
function heading({ name, format, status, round, rounds, played, total }, title) {
  const about = [title, WORDS[format], round > 0 && `Round ${round} of ${rounds}`];
  const fullScreen = () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen();
  return [
    h("div", {}, h("h1", {}, nameTag(name)), h("p", {}, about.filter(Boolean).join(" · "))),
    h(
      "label",
      "progress",
      h("b", `tag ${status}`, WORDS[status] ?? status),
      h("span", {}, `${played} of ${total} games`),
      h("progress", { value: played, max: total || 1 }),
    ),
    document.fullscreenEnabled && iconButton("screen", "Full screen", fullScreen),
  ];
}

/** A long table is cut in two, to stand side by side.
 * @param {Entrant[]} entrants @param {string | undefined} own the reader's name */
function tables(entrants, own) {
  const half = entrants.length > ROWS_A_COLUMN ? Math.ceil(entrants.length / 2) : entrants.length;
  return [entrants.slice(0, half), entrants.slice(half)]
    .filter((part) => part.length)
    .map((part) => {
      const rows = part.map((entrant) => ({
        cells: entrantCells(entrant),
        own: entrant.name === own,
        leader: entrant.rank === 1 && entrant.points > 0,
      }));
      return dataTable("Standings", COLUMNS, rows);
    });
}

/** @param {Tournament[]} all @param {number} shown */
function otherTournaments(all, shown) {
  return all
    .filter(({ tournament }) => tournament !== shown)
    .map(({ tournament, name }) =>
      h("a", { class: "button", href: `?standings=${tournament}` }, nameTag(name)),
    );
}

/** @param {Page} page @param {number | undefined} tournament the newest, if none is named */
export function showStandings(page, tournament) {
  const { session, root } = page;
  const header = h("header");
  const ranks = h("div", "ranks");
  const gallery = new Gallery("");
  const more = h("p", "more");
  const live = h(
    "section",
    { class: "live", "aria-label": "Games in play" },
    gallery.element,
    more,
  );
  const key = h("p", "key");
  const others = h("nav", { class: "buttons", "aria-label": "Other tournaments" });
  const screen = h("div", "standings", header, h("div", "arena", ranks, live), key, others);
  const waiting = notice(
    "No tournament yet",
    "It appears here when the host starts it.",
    lobbyLink(),
  );
  setTitle("Tournament");

  /** @param {Standings} reply */
  const draw = (reply) => {
    const { standings, live: rooms, name, status, round, played, total } = reply;
    if (!screen.isConnected) fill(root, screen);
    redraw(header, [name, status, round, played, total], () =>
      heading(reply, session.game(reply.game).title),
    );
    const own = session.profile?.name;
    redraw(ranks, [standings, own], () => tables(standings, own));
    const entered = status !== "finished" && standings.some((entrant) => entrant.name === own);
    key.textContent =
      `W–D–L: won, drawn, lost. TB: the ${WORDS[reply.tiebreak_name]} tie-break. ` +
      "Acc.: accuracy, the share of moves that kept the position’s value." +
      (entered && session.onlooker ? " To play your games by hand, go to the lobby." : "");
    screen.style.setProperty("--columns", String(ranks.children.length));
    screen.style.setProperty("--rows", String(ranks.querySelector("tbody")?.rows.length ?? 1));

    const shown = rooms.slice(0, BOARDS_SHOWN);
    gallery.show(shown);
    screen.style.setProperty("--across", rooms.length > 4 ? "3" : "2");
    more.textContent = rooms.length > shown.length ? `and ${rooms.length - shown.length} more` : "";
    live.hidden = status === "finished";
  };

  let listedFor = 0;
  poll(page, REFRESH_MS, async () => {
    try {
      const reply = await session.request("standings", { tournament });
      draw(reply);
      if (listedFor === reply.tournament) return;
      const { tournaments } = await session.request("tournaments");
      listedFor = reply.tournament;
      fill(others, ...otherTournaments(tournaments, listedFor));
    } catch (error) {
      if (!refusedWith(error, "no_such_tournament")) throw error;
      if (!waiting.isConnected) fill(root, waiting);
      await session.request("ping"); // a long run of errors would cost the connection
    }
  });
}
