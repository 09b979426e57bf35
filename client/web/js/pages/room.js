// ?room=CODE and ?watch=CODE: gets into the room, again after each reconnection, and shows the
// screen that fits its state.

import { refusedWith } from "../net/link.js";
import { GameView } from "../room/game.js";
import { invitation, search, waitingMarks } from "../room/waiting.js";
import { lobbyLink, notice, reasonOf } from "../ui/controls.js";
import { fill } from "../ui/dom.js";
import { go, roomAddress, setTitle } from "../ui/navigation.js";

/** @import {Room} from "../net/room.js" */
/** @import {Page} from "./page.js" */

const KNOCK_EVERY_MS = 3000;
const KNOCKS = 60;

export class RoomPage {
  #page;
  #code;
  #watching;
  #knocks = 0;
  #knockTimer = 0;
  #askingDetails = false;
  /** @type {{kind: string, room?: Room, over: AbortController} | null} */
  #showing = null;

  /** @param {Page} page @param {string} code @param {boolean} watching */
  constructor(page, code, watching) {
    this.#page = page;
    this.#code = code;
    this.#watching = watching;
    const { session, signal } = page;
    signal.addEventListener("abort", () => {
      this.#showing?.over.abort();
      clearTimeout(this.#knockTimer);
    });
    session.on("message", () => this.#update(), signal);
    session.whenOnline(() => this.#enter(), signal);
    this.#update();
  }

  async #enter() {
    const { session, signal } = this.#page;
    clearTimeout(this.#knockTimer);
    try {
      await session.request(this.#watching ? "watch" : "join", { room: this.#code });
    } catch (error) {
      if (signal.aborted || refusedWith(error, "offline")) return;
      const room = session.rooms.get(this.#code);
      if (room?.state.result) this.#keepResult(room);
      else if (refusedWith(error, "room_full")) go(`?watch=${this.#code}`, { replace: true });
      else if (refusedWith(error, "no_such_room")) await this.#recover().catch(this.#fail);
      else this.#fail(error);
    }
  }

  /** The game ended while this device was away, and its room is gone. @param {Room} room */
  #keepResult(room) {
    room.closed = true;
    this.#showing?.over.abort();
    this.#showing = null;
    this.#update();
  }

  /** The room is not there. It may be ours to open again, or one whose game we can still show. */
  async #recover() {
    const { session, signal } = this.#page;
    const { waiting, room, match } = session.profiles.current ?? {};
    if (waiting?.room === this.#code) {
      const wish = { ...waiting.wish, room: waiting.type === "create" ? this.#code : undefined };
      const code = await session.openRoom(waiting.type, wish);
      if (code !== this.#code && !signal.aborted) go(roomAddress(code), { replace: true });
    } else if (room === this.#code && match) {
      go(`?review=${match}`, { replace: true });
    } else {
      this.#showMissing();
    }
  }

  #showMissing() {
    const patient = !this.#watching && ++this.#knocks <= KNOCKS;
    if (patient) this.#knockTimer = setTimeout(() => this.#enter(), KNOCK_EVERY_MS);
    const title = `Room ${this.#code} is not open`;
    const text = patient
      ? "Check the code. If a friend has just sent it, stay here: you will be let in as soon as " +
        "they are back on their page."
      : "Its game may be over, or the code may be wrong.";
    this.#show(text, undefined, () => notice(title, text, patient && waitingMarks(), lobbyLink()));
  }

  /** @param {unknown} error */
  #fail = (error) => {
    if (refusedWith(error, "offline")) return;
    const text = reasonOf(error);
    this.#show(text, undefined, () => notice("Cannot enter this room", text, lobbyLink()));
  };

  #update() {
    const { session } = this.#page;
    const room = session.rooms.get(this.#code);
    if (!room) return;
    const { state } = room;
    if (state.status !== "waiting") {
      this.#showGame(room);
    } else if (room.closed) {
      this.#showMissing();
    } else if (this.#watching) {
      const text = "The game starts when its second player arrives.";
      this.#show(text, room, () => notice("Not started yet", text, waitingMarks(), lobbyLink()));
    } else {
      const seeking = session.profiles.current?.waiting?.type === "seek";
      this.#show("waiting", room, () => (seeking ? search(state) : invitation(state)));
    }
  }

  /** @param {Room} room */
  #showGame(room) {
    const { session } = this.#page;
    const { match } = room.state;
    if (!this.#watching && session.profiles.current?.match !== match) {
      session.profiles.update({ room: room.code, match });
    }
    this.#show("game", room, (signal) => {
      const view = new GameView(session, room, signal);
      if (!this.#watching) queueMicrotask(() => view.focus());
      return view.element;
    });
    if (room.details || room.closed || this.#askingDetails) return;
    this.#askingDetails = true;
    session
      .request("details", { room: room.code })
      .catch((error) => (room.closed = refusedWith(error, "no_such_room")))
      .finally(() => (this.#askingDetails = false));
  }

  /**
   * Changes the screen, unless this one is already there.
   * @param {string} kind @param {Room | undefined} room
   * @param {(signal: AbortSignal) => HTMLElement} make
   */
  #show(kind, room, make) {
    if (this.#page.signal.aborted) return;
    if (this.#showing?.kind === kind && this.#showing.room === room) return;
    this.#showing?.over.abort();
    this.#showing = { kind, room, over: new AbortController() };
    setTitle(`Room ${this.#code}`);
    fill(this.#page.root, make(this.#showing.over.signal));
  }
}
