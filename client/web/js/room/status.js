// The sentence or two that say where a game stands and what to do next.

import { Position, isSlide, moveText } from "../board/notation.js";
import { counted, isolated, resultText } from "../ui/words.js";

/** @import {Details, State} from "../net/protocol.js" */

const PLIES_WORTH_A_WARNING = 10;
/** Counting bytes makes wide scripts weigh more, as they do on the screen. */
const SHORT_NAME_BYTES = 18;

/**
 * @typedef {object} Outlook A game as this device sees it.
 * @property {State} state
 * @property {Details | null} details
 * @property {string[]} names by seat
 * @property {number} seat 0 for a spectator, and for two people at one device
 * @property {boolean} shared two people at one device
 * @property {string[]} legal
 */

/** @param {Outlook} outlook @returns {{title: string, detail: string}} */
export function statusText(outlook) {
  const { state, details, seat } = outlook;
  // A long name would push a player's buttons off a phone, and it stands by the board anyway.
  const names = outlook.names.map((name) =>
    seat && new Blob([name]).size > SHORT_NAME_BYTES ? "Your opponent" : name,
  );
  const offer = offerText({ ...outlook, names });
  if (state.result) {
    const { title, detail } = resultText(state.result, names, seat);
    return { title, detail: `${detail} ${offer}`.trim() };
  }
  const title = state.turn === seat ? "Your move" : `${isolated(names[state.turn - 1])} to move`;
  const left = (details?.move_limit ?? Infinity) - state.ply;
  const ending = left <= PLIES_WORTH_A_WARNING && `Drawn in ${counted(left, "more move")}.`;
  return { title, detail: offer || ending || guidance(outlook) };
}

/** What just happened, for someone who cannot see the board. @param {Outlook} outlook */
export function lastMoveText({ state, names }) {
  if (!state.last) return "";
  const mover = 3 - new Position(state.position).seat;
  return `${names[mover - 1]} played: ${moveText(state.last)}.`;
}

/** @param {Outlook} outlook */
function offerText({ state, details, names, seat, shared }) {
  const offer = state.result ? "rematch" : "draw";
  const by = (details?.[offer].indexOf(true) ?? -1) + 1;
  if (!by || shared) return "";
  return by === seat ? `You offered a ${offer}.` : `${isolated(names[by - 1])} offers a ${offer}.`;
}

/** @param {Outlook} outlook */
function guidance({ state, legal }) {
  if (!legal.length) return state.last ? `Last move: ${moveText(state.last)}.` : "";
  const position = new Position(state.position);
  if (!position.sliding) return "Choose an empty square.";
  const hand = position.hand(state.turn);
  const moving = legal.filter((move) => !hand.includes(move[0]));
  if (!moving.length) return "Place a piece on an empty square of the grid.";
  const ways = [
    hand.length > 0 && "place a piece",
    !moving.every(isSlide) && "move a piece",
    moving.some(isSlide) && "slide the grid",
  ].filter((way) => way !== false);
  return `You can ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(ways)}.`;
}
