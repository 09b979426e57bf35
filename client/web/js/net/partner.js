// The second person at this device. They have a connection of their own, for as long as they
// share a room with the first, and are remembered in the first's profile.

import { Refusal } from "./link.js";
import { Player } from "./player.js";

/** @import {Profiles} from "./profiles.js" */
/** @import {Credentials, Turn} from "./protocol.js" */

export class Partner {
  #profiles;

  /** @param {Profiles} profiles @param {(turn: Turn) => void} onTurn all else comes twice */
  constructor(profiles, onTurn) {
    this.#profiles = profiles;
    this.player = new Player({
      welcomed: () => this.#remember(this.#rooms),
      dropped: () => {},
      stopped: () => this.dismiss(),
      received: (message) => message.type === "turn" && onTurn(message),
    });
  }

  /** @param {string | null} room */
  shares(room) {
    return this.#rooms.some((code) => code === room);
  }

  /** @param {Credentials} credentials */
  async signIn(credentials) {
    if (credentials.name?.toLowerCase() === this.#profiles.current?.name.toLowerCase()) {
      throw new Refusal("name_taken", "The second player needs a name of their own.");
    }
    await this.player.attempt(credentials);
  }

  /** @param {string} room */
  async join(room) {
    this.#remember([...this.#rooms, room]);
    await this.player.link.request("join", { room });
  }

  /** Comes back after a reload, if this room is a shared one. @param {string} room */
  attend(room) {
    const saved = this.#profiles.current?.partner;
    if (saved && this.shares(room) && !this.player.link.wanted) {
      this.player.connect(saved.credentials);
    }
  }

  dismiss() {
    this.player.disconnect();
    this.#profiles.update({ partner: null });
  }

  get #rooms() {
    return this.#profiles.current?.partner?.rooms ?? [];
  }

  /** @param {string[]} rooms */
  #remember(rooms) {
    this.#profiles.update({ partner: { credentials: this.player.credentials, rooms } });
  }
}
