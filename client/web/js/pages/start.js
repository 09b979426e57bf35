// The lobby's ways into a game, one click each, and the options that they share.

import { browserShelf } from "../net/storage.js";
import { PARTNER } from "../room/status.js";
import { choice, guarded } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { go, roomAddress } from "../ui/navigation.js";
import { gameTitles } from "../ui/words.js";

/** @import {Wish} from "../net/protocol.js" */
/** @import {Session} from "../net/session.js" */
/** @import {IconName} from "../ui/icons.js" */

/** @type {Record<string, {legend: string, labels: Record<string, string>, usual: string}>} */
const OPTIONS = {
  game: { legend: "Game", labels: {}, usual: "" }, // from the catalog
  level: {
    legend: "Computer’s level",
    labels: { random: "Random", easy: "Easy", medium: "Medium", hard: "Hard", perfect: "Perfect" },
    usual: "easy",
  },
  clock: {
    legend: "Clock (minutes + seconds a move)",
    labels: { none: "No clock", "1+1": "1 + 1", "3+2": "3 + 2", "10+5": "10 + 5" },
    usual: "none",
  },
  seat: { legend: "First move", labels: { 1: "I start", 2: "They start" }, usual: "1" },
  audience: {
    legend: "Audience",
    labels: { listed: "Anyone can watch", private: "Private" },
    usual: "listed",
  },
};

/** @param {string} key */
function chosen(key) {
  const input = document.querySelector(`input[name="${OPTIONS[key].legend}"]:checked`);
  const value = input?.getAttribute("value") ?? browserShelf.get(`option:${key}`);
  return Object.hasOwn(OPTIONS[key].labels, value) ? String(value) : OPTIONS[key].usual;
}

/** @returns {Wish} */
function wish() {
  const [minutes, seconds] = chosen("clock").split("+").map(Number);
  return {
    game: chosen("game"),
    clock: minutes ? { initial_ms: minutes * 60000, increment_ms: seconds * 1000 } : null,
    seat: Number(chosen("seat")),
    private: chosen("audience") === "private",
  };
}

/** @param {IconName} name @param {string} title @param {string} text
 * @param {() => Promise<string>} open gives the room's code */
function way(name, title, text, open) {
  const onclick = guarded(async () => go(roomAddress(await open())));
  const attributes = { type: "button", class: `way ${name}`, onclick };
  return h("button", attributes, icon(name), h("b", {}, title), h("small", {}, text));
}

function codeForm() {
  const input = h("input", {
    "aria-label": "Room code",
    placeholder: "Have a room code?",
    required: true,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const inLink = input.value.match(/[?&](?:room|watch)=([^&#]*)/)?.[1];
    const code = (inLink ?? input.value).trim();
    if (code) go(roomAddress(code));
  };
  return h("form", { class: "joined", onsubmit }, input, h("button", "button", "Join"));
}

/** @param {Session} session */
export function startPanel(session) {
  OPTIONS.game.labels = gameTitles(session.catalog);
  OPTIONS.game.usual = session.catalog[0].name;
  const summary = h("span");
  const summarise = () => {
    const [level, clock, seat] = ["level", "clock", "seat"].map(
      (key) => OPTIONS[key].labels[chosen(key)],
    );
    summary.textContent = `${level} · ${clock} · ${seat}`;
  };
  const [game, ...others] = Object.entries(OPTIONS).map(([key, { legend, labels }]) =>
    choice(legend, labels, chosen(key), (value) => {
      browserShelf.set(`option:${key}`, value);
      summarise();
    }),
  );
  summarise();

  const ways = h(
    "fieldset",
    { class: "ways-in", "aria-label": "Start a game" },
    way("friend", "Play a friend", "Share a link", () => session.openRoom("create", wish())),
    way("computer", "Play the computer", "Five levels", () =>
      session.openRoom("create", { ...wish(), opponent: chosen("level") }),
    ),
    way("world", "Play anyone", "Find an opponent", () => session.openRoom("seek", wish())),
    way("device", "Two on this device", "Take turns", () =>
      session.openRoom("create", { ...wish(), partner: PARTNER }),
    ),
  );
  const options = h(
    "details",
    "options",
    h("summary", {}, h("b", {}, "Options"), summary),
    ...others,
  );
  return { element: h("section", "start", game, ways, options, codeForm()), ways };
}
