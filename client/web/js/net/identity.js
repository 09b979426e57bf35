// Who this tab is. A browser is one person in all its tabs, and keeps a profile for each name that
// it has played under. A tab can be set apart, to be someone else.

import { browserShelf, tabShelf } from "./storage.js";

/**
 * @typedef {object} Profile
 * @property {string} name
 * @property {string} token
 * @property {boolean} registered
 */

const GUESTS_KEPT = 8;

/** @param {string} name */
const keyOf = (name) => `profile:${name.toLowerCase()}`;

/** @param {string} name @returns {Profile | null} */
export const profileOf = (name) => browserShelf.get(keyOf(name));

/** Members first, then those who have played, then the latest. Release 1.0.0 stored profiles in
 * the same way, and named none as the browser's. @returns {Profile[]} */
function ranked() {
  /** @param {any} profile */
  const rank = (profile) => (profile.registered ? 2 : Number(Boolean(profile.room)));
  return browserShelf.all("profile:").sort((a, b) => rank(b) - rank(a) || b.usedAt - a.usedAt);
}

if (browserShelf.get("name") === null) browserShelf.set("name", ranked()[0]?.name ?? "");
if (tabShelf.get("name") === browserShelf.get("name")) tabShelf.set("name", null);

/** Makes this tab a new guest, whoever the other tabs are. */
export const setApart = () => tabShelf.set("name", "");

/** Where the things of this tab's person are kept. */
export const ownShelf = () => (tabShelf.get("name") === null ? browserShelf : tabShelf);

export const currentProfile = () => profileOf(ownShelf().get("name") ?? "");

/** @param {Profile} profile */
export function useProfile(profile) {
  browserShelf.set(keyOf(profile.name), { ...profile, usedAt: Date.now() });
  ownShelf().set("name", profile.name);
  const inUse = [profile.name, browserShelf.get("name")];
  const spare = ranked().filter(({ registered, name }) => !registered && !inUse.includes(name));
  for (const { name } of spare.slice(GUESTS_KEPT)) browserShelf.set(keyOf(name), null);
}

/** The next hello is a new guest's. */
export const putProfileAside = () => ownShelf().set("name", "");

export function forgetProfile() {
  browserShelf.set(keyOf(ownShelf().get("name") ?? ""), null);
  putProfileAside();
}
