// The buttons under a game: what may be done besides moving, now, by whoever is at this device.

import { button, confirmed } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { go, roomAddress } from "../ui/navigation.js";
import { computerLevel, isolated } from "../ui/words.js";

/** @import {Room} from "../net/room.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Outlook} from "./status.js" */

export class Actions {
  #session;
  #room;
  #hint;

  /** @param {Session} session @param {Room} room @param {() => Promise<void>} hint */
  constructor(session, room, hint) {
    this.#session = session;
    this.#room = room;
    this.#hint = hint;
  }

  /** @param {Outlook} outlook */
  buttons(outlook) {
    const { state, details, seat, shared } = outlook;
    const seated = Boolean(seat) || shared;
    const href = `?standings=${details?.tournament}`;
    const standings =
      Boolean(details?.tournament) &&
      h("a", { class: "button", href }, icon("trophy"), "Standings");
    const lobby = h("a", { class: "button", href: "./" }, "Lobby");
    if (state.result) {
      const review = { class: "button", href: `?review=${state.match}` };
      return [
        standings || (seated && this.#again(outlook)),
        state.ply > 0 && h("a", review, icon("review"), "Review"),
        lobby,
      ];
    }
    if (!seated) return [standings, lobby];
    if (!details) return [];
    return [
      details.opponent ? button("Hint", this.#hint, { icon: "hint" }) : this.#draw(outlook),
      button("Resign", () => this.#resign(outlook), { icon: "flag" }),
    ];
  }

  /** @param {Outlook} outlook */
  #again(outlook) {
    const { state, details, seat, shared } = outlook;
    const alone = shared || state.players.some(computerLevel);
    if (alone && state.result?.reason === "abandoned") {
      return button("Carry on", () => this.#carryOn(outlook), { kind: "primary" });
    }
    if (!details || this.#room.closed) return null;
    if (this.#room.away.some((away) => away?.left)) return null;
    const label = details.rematch[2 - seat] ? "Accept rematch" : "Rematch";
    const look = /** @type {const} */ ({ icon: "rematch", kind: "primary" });
    const rematch = button(label, () => this.#offer("rematch"), look);
    rematch.disabled = Boolean(details.rematch[seat - 1]);
    return rematch;
  }

  /** @param {Outlook} outlook */
  #draw({ details, seat, shared }) {
    if (shared) {
      const agree = async () => {
        const sure = await confirmed("Agree a draw?", "This ends the game for both.", "Draw");
        if (sure) await this.#offer("draw");
      };
      return button("Draw", agree, { icon: "draw" });
    }
    const offered = details?.draw[2 - seat];
    const label = offered ? "Accept draw" : "Offer draw";
    const kind = offered ? "primary" : undefined;
    const draw = button(label, () => this.#offer("draw"), { icon: "draw", kind });
    draw.disabled = Boolean(details?.draw[seat - 1]);
    return draw;
  }

  /** @param {"draw" | "rematch"} offer */
  async #offer(offer) {
    const room = this.#room.code;
    for (const player of this.#session.seatedIn(this.#room)) {
      await player.link.request(offer, { room });
    }
    await this.#session.request("details", { room }); // nobody is told of their own offer
  }

  /** At a shared device, the side to move gives up. @param {Outlook} outlook */
  async #resign({ names, seat }) {
    const { match, turn } = this.#room.state;
    const loser = seat || turn;
    if (!(await confirmed("Resign this game?", `${isolated(names[2 - loser])} wins.`, "Resign"))) {
      return;
    }
    const player = this.#session.playerIn(this.#room, loser);
    if (this.#room.state.match !== match) return;
    await player?.link.request("resign", { room: this.#room.code });
  }

  /** Nobody was kept waiting, so a game lost by a long sleep starts again where it stood.
   * @param {Outlook} outlook */
  async #carryOn({ state, seat, shared }) {
    const { game, position, players } = state;
    const wish = { game, position, seat: this.#room.seatOf(this.#session.player.name) };
    const opponent = computerLevel(players[2 - seat]);
    const code = shared
      ? await this.#session.openSharedRoom(wish)
      : await this.#session.openRoom("create", { ...wish, opponent });
    go(roomAddress(code), { replace: true });
  }
}
