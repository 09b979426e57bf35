// Starts the session and shows the page that the query string names.

import { Session } from "./net/session.js";
import { showLeaderboard } from "./pages/leaderboard.js";
import { showLobby } from "./pages/lobby.js";
import { showReview } from "./pages/review.js";
import { RoomPage } from "./pages/room.js";
import { showStandings } from "./pages/standings.js";
import { toast } from "./ui/controls.js";
import { byId, fill, h } from "./ui/dom.js";
import { attachFrame } from "./ui/frame.js";
import { followLinks, go, pageOnlyLooks, roomAddress, setTitle } from "./ui/navigation.js";
import { resultText } from "./ui/words.js";

const session = new Session();
let leaving = new AbortController();

const query = () => new URLSearchParams(location.search);

function roomOnScreen() {
  return (query().get("room") ?? query().get("watch"))?.trim().toUpperCase() || null;
}

function showPage() {
  leaving.abort();
  leaving = new AbortController();
  const page = { session, root: h("div"), signal: leaving.signal };
  fill(byId("page"), page.root).focus({ preventScroll: true });
  scrollTo(0, 0);
  setTitle();

  const asked = query();
  const code = roomOnScreen();
  document.body.classList.toggle("projector", asked.has("standings"));
  // A review keeps the room that it came from, for a rematch.
  if (session.player.online && !asked.has("review")) session.tidy(code);

  if (code) new RoomPage(page, code, !asked.has("room"));
  else if (asked.has("review")) showReview(page, Number(asked.get("review")));
  else if (asked.has("leaderboard")) showLeaderboard(page, asked.get("leaderboard"));
  else if (asked.has("standings")) showStandings(page, Number(asked.get("standings")) || undefined);
  else showLobby(page);
}

/** Opens a game in which a tournament has seated us, unless that would interrupt another. */
function followSeating() {
  /** @type {Set<string>} */
  const unopened = new Set();
  session.on("message", (message) => {
    if (message.type === "joined" && message.id === undefined) unopened.add(message.room);
    if (message.type !== "state") return;
    unopened.delete(roomOnScreen() ?? "");
    const next = session.games.find(({ code }) => unopened.has(code));
    const here = session.rooms.get(roomOnScreen() ?? "");
    if (!next || (here && session.games.includes(here))) return;
    if (here?.state.result) {
      const names = here.state.players.map(String);
      const { title, detail } = resultText(
        here.state.result,
        names,
        here.seatOf(session.player.name),
      );
      toast(h("b", {}, title), ` ${detail} Your next game has begun.`);
    }
    unopened.delete(next.code);
    go(roomAddress(next.code));
  });
}

/** A tab that takes up a name with a game in play goes straight to it.
 * @param {string | undefined} known the name that the tab had before it was loaded */
function followResuming(known) {
  session.on("welcome", ({ name, rooms }) => {
    const arriving = name !== known;
    known = name;
    if (arriving && rooms.length && !location.search) go(roomAddress(rooms[0]));
  });
}

addEventListener("popstate", showPage);
addEventListener("pagehide", () => session.stop());
addEventListener("pageshow", (event) => event.persisted && location.reload());
followLinks();
attachFrame(session, roomOnScreen);
showPage();
followSeating();

const reloaded = await session.profiles.claim(roomOnScreen(), pageOnlyLooks());
followResuming(reloaded ? session.profiles.current?.name : undefined);
session.start();
