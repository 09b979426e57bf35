// This tab's dealings with the server: who it is, the rooms it is in, and the news for the screens.

import { refusedWith } from "./link.js";
import { Partner } from "./partner.js";
import { Player } from "./player.js";
import { Profiles } from "./profiles.js";
import { Room } from "./room.js";
import { tabShelf } from "./storage.js";

/** @import {Refusal} from "./link.js" */
/** @import {Credentials, Message, Replies, State, Turn, Welcome, Wish} from "./protocol.js" */

/**
 * @typedef {object} News
 * @property {Welcome} welcome on every connection, so the place to ask again for what it ended
 * @property {null} dropped
 * @property {Refusal} stopped the session needs the user's word to go on
 * @property {Message} message after the rooms have taken it in
 * @property {null} change to the name, or to the set of rooms
 */

export class Session {
  /** @type {Map<string, Room>} */
  rooms = new Map();
  profiles = new Profiles();
  #news = new EventTarget();
  /** @type {Map<string, Turn>} kept apart, as the partner's can come before the room's state */
  #turns = new Map();

  player = new Player({
    welcomed: (welcome) => this.#welcomed(welcome),
    dropped: () => this.#tell("dropped", null),
    stopped: (refusal) => this.#stopped(refusal),
    received: (message) => this.#receive(message),
  });

  partner = new Partner(this.profiles, (turn) => this.#receive(turn));

  /** The member's name and token, while this tab only looks on. */
  get looksOnAs() {
    return this.player.credentials.looksOnAs;
  }

  /** Whom the pages call "you". An onlooker's name on the server is an invented one. */
  get ownName() {
    return this.looksOnAs?.name ?? this.profiles.current?.name;
  }

  /** Connects as the profile that this tab has claimed, or as a new guest. */
  start() {
    const { name, token } = this.profiles.current ?? {};
    this.connect({ name, token, ...tabShelf.get("passes") });
  }

  /** The outcome is the news `welcome` or `stopped`. @param {Credentials} credentials */
  connect(credentials) {
    this.partner.player.disconnect();
    this.player.connect(credentials);
  }

  /** Changes name, or fails with a Refusal and stays as it was. @param {Credentials} credentials */
  async signIn(credentials) {
    const before = this.player.online && this.player.credentials;
    const token = credentials.token ?? this.profiles.find(credentials.name ?? "")?.token;
    // A waiting room goes with the old name. Its page opens it again, with the same code.
    const waiting = this.profiles.current?.waiting;
    if (before) {
      this.tidy(null);
      await this.request("ping");
    }
    try {
      await this.player.attempt({ ...credentials, token });
    } catch (error) {
      if (before) this.connect(before);
      throw error;
    } finally {
      this.profiles.update({ waiting });
    }
  }

  signOut() {
    this.profiles.forget();
    this.connect({});
  }

  stop() {
    this.player.disconnect();
    this.partner.player.disconnect();
    this.profiles.release();
  }

  async register() {
    const { token } = await this.request("register");
    this.profiles.update({ token, registered: true });
    this.#tell("change", null);
  }

  /**
   * @template {keyof Replies} T
   * @param {T} type
   * @param {object} [fields]
   */
  request(type, fields) {
    return this.player.link.request(type, fields);
  }

  /**
   * @template {keyof News} T
   * @param {T} type
   * @param {(news: News[T]) => void} listener
   * @param {AbortSignal} [signal]
   */
  on(type, listener, signal) {
    const unwrap = (/** @type {any} */ event) => listener(event.detail);
    this.#news.addEventListener(type, unwrap, { signal });
  }

  /** Runs `task` now if connected, and after each reconnection.
   * @param {() => void} task @param {AbortSignal} signal */
  whenOnline(task, signal) {
    this.on("welcome", task, signal);
    if (this.player.online) task();
  }

  /** Remembers how the room was asked for, in case it closes while this device sleeps.
   * @param {"create" | "seek"} type @param {Wish} wish */
  async openRoom(type, wish) {
    const { room } = await this.request(type, wish);
    this.profiles.update({ room, match: null, waiting: { type, room, wish } });
    return room;
  }

  /** Opens a room for two people at this device. @param {Wish} wish */
  async openSharedRoom(wish) {
    if (!this.partner.player.link.wanted) await this.partner.signIn({});
    const { room } = await this.request("create", { ...wish, private: true });
    await this.partner.join(room);
    return room;
  }

  /** @param {Room} room @returns {Player[]} those at this device who have a seat there */
  seatedIn(room) {
    if (this.partner.shares(room.code)) return [this.player, this.partner.player];
    return room.seatOf(this.player.name) ? [this.player] : [];
  }

  /** @param {Room} room @param {number} seat */
  playerIn(room, seat) {
    return this.seatedIn(room).find((player) => room.seatOf(player.name) === seat);
  }

  /** @param {State} state @returns {string[]} the moves that this device may make there */
  legalIn({ room, match, ply, status }) {
    const turn = this.#turns.get(room);
    return (status === "playing" && turn?.match === match && turn.ply === ply && turn.legal) || [];
  }

  /** The games in play in which this tab has a seat. */
  get games() {
    const rooms = [...this.rooms.values()];
    return rooms.filter((room) => room.state.status === "playing" && room.seatOf(this.player.name));
  }

  /** Leaves the rooms that hold no game of ours. @param {string | null} except */
  tidy(except) {
    const { games } = this;
    for (const room of this.rooms.values()) {
      if (room.code === except || games.includes(room)) continue;
      this.rooms.delete(room.code);
      for (const player of new Set([this.player, ...this.seatedIn(room)])) {
        player.link.request("leave", { room: room.code }).catch(() => {}); // it may be gone already
      }
    }
    if (![except, ...this.rooms.keys()].some((code) => this.partner.shares(code))) {
      this.partner.dismiss();
    }
    if (this.profiles.current?.waiting?.room !== except) this.profiles.update({ waiting: null });
  }

  /** @param {Welcome} welcome */
  #welcomed(welcome) {
    const { name, token, registered } = welcome;
    const same = this.profiles.current?.name === name;
    if (!same) this.rooms.clear();
    const known = same ? this.profiles.current : this.profiles.find(name);
    this.profiles.use({ ...known, name, token, registered });
    const { admin, looksOnAs } = this.player.credentials;
    tabShelf.set("passes", { admin, looksOnAs });

    for (const room of this.rooms.values()) {
      room.details = null; // offers and presence may have changed meanwhile
      const stale = room.state.status !== "over" && !welcome.rooms.includes(room.code);
      if (stale) this.rooms.delete(room.code);
    }
    this.#tell("welcome", welcome);
    this.#tell("change", null);
  }

  /** @param {Refusal} refusal */
  #stopped(refusal) {
    this.partner.player.disconnect();
    if (refusedWith(refusal, "replaced")) this.profiles.disown();
    if (refusedWith(refusal, "name_taken") && this.profiles.current?.registered === false) {
      this.signOut(); // a guest's name is anyone's once it has been let go
    } else {
      this.#tell("stopped", refusal);
    }
  }

  /** @param {Message} message */
  #receive(message) {
    if ("room" in message && message.type !== "joined") {
      if (message.type === "state" && !this.rooms.has(message.room)) {
        this.rooms.set(message.room, new Room(message));
      }
      this.rooms.get(message.room)?.apply(message);
    }
    if (message.type === "turn" && message.legal) this.#turns.set(message.room, message);
    if (message.type === "state") this.#stateArrived(message);
    this.#tell("message", message);
  }

  /** @param {State} state */
  #stateArrived({ room, status }) {
    this.partner.attend(room);
    if (status === "over") this.#turns.delete(room);
    if (status !== "waiting" && this.profiles.current?.waiting?.room === room) {
      this.profiles.update({ waiting: null });
    }
    this.#tell("change", null);
  }

  /** @template {keyof News} T @param {T} type @param {News[T]} detail */
  #tell(type, detail) {
    this.#news.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
