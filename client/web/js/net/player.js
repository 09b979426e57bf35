// One player's presence on the server: a link that says hello each time it connects.

import { Link, Refusal, refusedWith } from "./link.js";

/** @import {Credentials, Message, Welcome} from "./protocol.js" */

/**
 * @typedef {object} Listener
 * @property {(welcome: Welcome) => void} welcomed
 * @property {() => void} dropped it is trying again by itself
 * @property {(refusal: Refusal) => void} stopped it waits for `connect`
 * @property {(message: Message) => void} received
 */

export class Player {
  /** @type {Credentials} */
  credentials = {};
  online = false;
  #listener;
  /** @type {{resolve: () => void, reject: (refusal: Refusal) => void} | null} */
  #attempt = null;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.link = new Link({
      opened: () => this.#hello(),
      dropped: () => {
        this.online = false;
        listener.dropped();
      },
      received: listener.received,
      failed: (refusal) => refusedWith(refusal, "replaced", "kicked") && this.#stop(refusal),
    });
  }

  get name() {
    return this.credentials.name;
  }

  /** @param {Credentials} credentials */
  connect(credentials) {
    this.credentials = credentials;
    this.online = false;
    this.#attempt = null;
    this.link.open();
  }

  /** Connects, and gives a refusal to the caller in place of the listener.
   * @param {Credentials} credentials @returns {Promise<void>} */
  attempt(credentials) {
    this.connect(credentials);
    return new Promise((resolve, reject) => (this.#attempt = { resolve, reject }));
  }

  disconnect() {
    this.online = false;
    this.link.close();
  }

  async #hello() {
    const { looksOnAs, ...own } = this.credentials;
    const fields = looksOnAs ? { ...looksOnAs, onlooker: true } : own;
    let welcome;
    try {
      welcome = await this.link.request("hello", { ...fields, protocol: 1 });
    } catch (error) {
      if (error instanceof Refusal && error.code !== "offline") this.#stop(error);
      return;
    }
    this.credentials = { ...this.credentials, name: welcome.name, token: welcome.token };
    this.online = true;
    this.#attempt?.resolve();
    this.#attempt = null;
    this.#listener.welcomed(welcome);
  }

  /** @param {Refusal} refusal */
  #stop(refusal) {
    this.disconnect();
    (this.#attempt?.reject ?? this.#listener.stopped)(refusal);
  }
}
