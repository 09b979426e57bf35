// What stands around every page: the name, the state of the connection, and games left running.

import { askAfterStop, showAccount } from "./account.js";
import { toast } from "./controls.js";
import { byId, fill, h, nameTag, redraw } from "./dom.js";
import { icon } from "./icons.js";
import { roomAddress } from "./navigation.js";
import { showRules } from "./rules.js";

/** @import {Room} from "../net/room.js" */
/** @import {Session} from "../net/session.js" */

const GAMES_SHOWN = 4;

/** @type {Record<string, string>} */
const TOURNAMENT_NEWS = {
  running: "is on. Stay here: your games open by themselves.",
  paused: "is paused.",
  finished: "is over.",
};

/** @param {Session} session @param {Room} room */
function resumeLink(session, room) {
  const { players, turn } = room.state;
  const seat = room.seatOf(session.player.name);
  const about =
    session.seatedIn(room).length > 1
      ? ["Game on this device"]
      : [turn === seat ? "Your move against " : "Playing ", nameTag(players[2 - seat] ?? "")];
  const link = { href: roomAddress(room.code) };
  return h("a", link, h("span", {}, ...about), h("b", {}, "Resume"), icon("next"));
}

/** @param {Session} session @param {() => string | null} roomOnScreen */
export function attachFrame(session, roomOnScreen) {
  const account = byId("account");
  account.addEventListener("click", () => showAccount(session));
  fill(byId("rules"), icon("help")).addEventListener("click", showRules);

  const draw = () => {
    const { ownName: name, looksOnAs } = session;
    account.hidden = !name;
    redraw(account, [name, Boolean(looksOnAs)], () => [
      icon(looksOnAs ? "eye" : "person"),
      h("span", "unseen", looksOnAs ? "Looking on as " : "You are "),
      nameTag(name ?? ""),
    ]);
    const games = session.games.filter(({ code }) => code !== roomOnScreen()).slice(0, GAMES_SHOWN);
    const shown = games.map(({ code, state }) => [code, state.turn]);
    redraw(byId("running"), shown, () => games.map((room) => resumeLink(session, room)));
  };
  session.on("change", draw);
  addEventListener("popstate", draw);

  const offerToPlay = () => {
    const forPlaying = !location.search || new URLSearchParams(location.search).has("room");
    if (session.looksOnAs && forPlaying && !document.querySelector("dialog")) showAccount(session);
  };
  session.on("welcome", offerToPlay);
  addEventListener("popstate", offerToPlay);

  const connection = byId("connection");
  session.on("dropped", () => (connection.textContent ||= "No connection. Trying again…"));
  session.on("welcome", () => (connection.textContent = ""));
  session.on("stopped", (refusal) => {
    connection.textContent = "";
    askAfterStop(session, refusal);
  });
  session.on("message", (message) => {
    if (message.type !== "tournament" || !TOURNAMENT_NEWS[message.status]) return;
    const link = h("a", { href: `?standings=${message.tournament}` }, "Standings");
    toast(nameTag(message.name), ` ${TOURNAMENT_NEWS[message.status]} `, link);
  });
}
