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
  #view;

  /** @param {Session} session @param {Room} room
   * @param {{hint: () => Promise<void>, changed: () => void}} view */
  constructor(session, room, view) {
    this.#session = session;
    this.#room = room;
    this.#view = view;
  }

  /** @param {Outlook} outlook */
  buttons(outlook) {
    const { state } = outlook;
    const { seat, here, terms } = this.#room;
    const href = `?standings=${terms?.tournament}`;
    const standings =
      Boolean(terms?.tournament) && h("a", { class: "button", href }, icon("trophy"), "Standings");
    const lobby = h("a", { class: "button", href: "./" }, "Lobby");
    if (state.result) {
      const review = { class: "button", href: `?review=${state.match}` };
      return [
        standings || (seat > 0 && this.#again(outlook)),
        state.ply > 0 && h("a", review, icon("review"), "Review"),
        lobby,
      ];
    }
    if (!seat) return [standings, lobby];
    if (!here) return [button("Play here", () => this.#takeOver(), { kind: "primary" }), lobby];
    return [
      terms?.opponent ? button("Hint", this.#view.hint, { icon: "hint" }) : this.#draw(outlook),
      button("Resign", () => this.#resign(outlook), { icon: "flag" }),
      !terms?.tournament && !this.#room.bothHaveMoved && this.#callOff(),
    ];
  }

  /** @param {Outlook} outlook */
  #again({ state, seat }) {
    const { partner, closed, away, offers } = this.#room;
    const cutShort = ["abandoned", "aborted"].includes(state.result?.reason ?? "");
    if ((partner || state.players.some(computerLevel)) && cutShort && this.#room.bothHaveMoved) {
      return button("Carry on", () => this.#carryOn(), { kind: "primary" });
    }
    if (closed || away.some((gone) => gone?.left)) return null;
    const label = offers.rematch[2 - seat] ? "Accept rematch" : "Rematch";
    const look = /** @type {const} */ ({ icon: "rematch", kind: "primary" });
    const rematch = button(label, () => this.#offer("rematch"), look);
    rematch.disabled = Boolean(offers.rematch[seat - 1]);
    return rematch;
  }

  /** @param {Outlook} outlook */
  #draw({ room, seat }) {
    if (room.partner) {
      const agree = async () => {
        const sure = await confirmed("Agree a draw?", "This ends the game for both.", "Draw");
        if (sure) await this.#offer("draw");
      };
      return button("Draw", agree, { icon: "draw" });
    }
    const offered = room.offers.draw[2 - seat];
    const label = offered ? "Accept draw" : "Offer draw";
    const kind = offered ? "primary" : undefined;
    const draw = button(label, () => this.#offer("draw"), { icon: "draw", kind });
    draw.disabled = Boolean(room.offers.draw[seat - 1]);
    return draw;
  }

  #callOff() {
    const made = button("Call off", () =>
      this.#session.request("abort", { room: this.#room.code }),
    );
    made.classList.add("call-off");
    return made;
  }

  #takeOver() {
    return this.#session.request("join", { room: this.#room.code });
  }

  /** @param {"draw" | "rematch"} offer */
  async #offer(offer) {
    if (!this.#room.here) await this.#takeOver();
    const { code: room, seat } = this.#room;
    await this.#session.request(offer, { room });
    this.#room.apply({ type: "offer", room, seat, offer }); // a device is not told of its own
    this.#view.changed();
  }

  /** At a shared device, the side to move gives up. @param {Outlook} outlook */
  async #resign({ names, seat }) {
    const { match, turn } = this.#room.state;
    const loser = seat || turn;
    if (!(await confirmed("Resign this game?", `${isolated(names[2 - loser])} wins.`, "Resign"))) {
      return;
    }
    if (this.#room.state.match !== match) return;
    await this.#session.request("resign", { room: this.#room.code });
  }

  /** Nobody was kept waiting, so a game ended by a long sleep starts again where it stood. */
  async #carryOn() {
    const { state, seat, partner } = this.#room;
    const other = state.players[2 - seat] ?? "";
    const against = partner ? { partner: other } : { opponent: computerLevel(other) };
    const wish = { game: state.game, position: state.position, seat, ...against };
    const code = await this.#session.openRoom("create", wish);
    go(roomAddress(code), { replace: true });
  }
}
