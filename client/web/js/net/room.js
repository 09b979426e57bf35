// What the page knows of one room, folded from the server's messages. No drawing, no sending.

/** @import {Chat, Details, RoomMessage, State} from "./protocol.js" */

const CHAT_KEPT = 200;

export class Room {
  /** @type {Details | null} kept up to date by the pushes; null until asked for in each match */
  details = null;
  /** @type {Chat[]} */
  chat = [];
  /** @type {({left: boolean, until: number | null} | null)[]} by seat, for a player who is away */
  away = [null, null];
  closed = false;
  #stateAt = performance.now();

  /** @param {State} state */
  constructor(state) {
    this.code = state.room;
    this.state = state;
  }

  /** @param {RoomMessage} message */
  apply(message) {
    switch (message.type) {
      case "state":
        this.#applyState(message);
        break;
      case "details":
        this.#applyDetails(message);
        break;
      case "offer":
        if (this.details) this.details[message.offer][message.seat - 1] = true;
        break;
      case "presence": {
        const until = message.grace_ms ? performance.now() + message.grace_ms : null;
        this.away[message.seat - 1] = message.present ? null : { left: message.left, until };
        break;
      }
      case "chat":
        this.chat = [...this.chat, message].slice(-CHAT_KEPT);
        break;
      case "closed":
        this.closed = true;
        break;
    }
  }

  /** @param {string | undefined} name @returns {number} 0 for a spectator */
  seatOf(name) {
    return name ? this.state.players.indexOf(name) + 1 : 0;
  }

  /** @param {number} seat @returns {number | null} in ms; null in an untimed game */
  timeLeft(seat) {
    if (!this.state.clock_ms) return null;
    const running = this.state.turn === seat ? performance.now() - this.#stateAt : 0;
    return Math.max(0, this.state.clock_ms[seat - 1] - running);
  }

  /** @param {State} state */
  #applyState(state) {
    const { details } = this;
    if (details?.match !== state.match || state.ply > details.moves.length + 1) {
      this.details = null;
    } else if (state.last && state.ply > details.moves.length) {
      details.moves.push(state.last);
      details.draw[2 - this.state.turn] = false; // an offer lapses when the other player moves
    }
    this.state = state;
    this.#stateAt = performance.now();
  }

  /** @param {Details} details */
  #applyDetails(details) {
    this.details = details;
    this.closed = false;
    this.away = this.away.map((away, index) =>
      details.present[index] || !this.state.players[index]
        ? null
        : (away ?? { left: false, until: null }),
    );
  }
}
