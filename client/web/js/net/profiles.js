// Who this tab is. The browser keeps a profile for each name it has played under, and a tab takes
// one that no other open tab has: so two tabs are two players, yet a reopened tab resumes.
// Web Locks would do this, but a page on a plain LAN address does not get them.

import { SCOPE, browserShelf, tabShelf } from "./storage.js";

/** @import {Credentials, Wish} from "./protocol.js" */

/**
 * @typedef {object} Profile
 * @property {string} name
 * @property {string} token
 * @property {boolean} registered
 * @property {string} [room] where it played last
 * @property {number | null} [match] and which game that was
 * @property {{type: "create" | "seek", room: string, wish: Wish} | null} [waiting]
 *   how to open its waiting room again
 * @property {{credentials: Credentials, rooms: string[]} | null} [partner]
 * @property {boolean} [inUse] still set after a tab was killed, so only a roll call can tell
 * @property {number} [usedAt]
 */

const GUESTS_KEPT = 8;
const ROLL_CALL_MS = 1500;

/** @param {string} name */
const keyOf = (name) => `profile:${name.toLowerCase()}`;

/** @returns {Profile[]} the most recently used first */
const stored = () => browserShelf.all("profile:").sort((a, b) => b.usedAt - a.usedAt);

export class Profiles {
  /** @type {Profile | null} */
  current = null;
  #channel = new BroadcastChannel(SCOPE);

  constructor() {
    this.#channel.addEventListener("message", ({ data }) => {
      if (data.ask === this.current?.name && data.ask) this.#channel.postMessage({ has: data.ask });
    });
  }

  /**
   * Takes this tab's own profile, else one that played in `room`, else the latest that counts.
   * @param {string | null} room
   * @param {boolean} onlooker takes only its own: a bot may be playing under another of the names
   * @returns {Promise<boolean>} whether the tab had it before
   */
  async claim(room, onlooker) {
    const own = tabShelf.get("name");
    /** @param {Profile} profile */
    const rank = (profile) => {
      if (profile.name === own) return 3;
      return profile.room === room ? 2 : Number(profile.registered || Boolean(profile.room));
    };
    const candidates = stored()
      .filter(({ name }) => !onlooker || name === own)
      .sort((a, b) => rank(b) - rank(a));
    const answers = candidates.map((profile) => profile.inUse && this.#rollCall(profile.name));
    for (const [index, profile] of candidates.entries()) {
      if (await answers[index]) continue;
      this.use(profile);
      return profile.name === own;
    }
    return false;
  }

  /** @param {string} name @returns {Profile | null} */
  find(name) {
    return browserShelf.get(keyOf(name));
  }

  /** @param {Profile} profile */
  use(profile) {
    if (this.current?.name !== profile.name) this.release();
    this.current = profile;
    this.update({ inUse: true });
    tabShelf.set("name", profile.name);
    const guests = stored().filter((other) => !other.registered);
    for (const old of guests.slice(GUESTS_KEPT)) browserShelf.set(keyOf(old.name), null);
  }

  /** @param {Partial<Profile>} changes */
  update(changes) {
    if (!this.current) return;
    Object.assign(this.current, changes, { usedAt: Date.now() });
    browserShelf.set(keyOf(this.current.name), this.current);
  }

  /** Lets another tab, or this one after a reload, take the profile at once. */
  release() {
    this.update({ inUse: false });
    this.current = null;
  }

  /** Drops the profile untouched, for someone else has it now. */
  disown() {
    this.current = null;
  }

  forget() {
    if (this.current) browserShelf.set(keyOf(this.current.name), null);
    this.current = null;
  }

  /** @param {string} name @returns {Promise<boolean>} whether an open tab has it */
  #rollCall(name) {
    return new Promise((resolve) => {
      this.#channel.addEventListener("message", ({ data }) => data.has === name && resolve(true));
      this.#channel.postMessage({ ask: name });
      setTimeout(() => resolve(false), ROLL_CALL_MS);
    });
  }
}
