// The screens of a room that has one player so far: the invitation, and the search for anyone.

import { markIcon } from "../board/picture.js";
import { noteVisit } from "../net/visits.js";
import { button, copyField, notice } from "../ui/controls.js";
import { fill, h, svg } from "../ui/dom.js";
import { go, roomAddress } from "../ui/navigation.js";

/** @import {Room} from "../net/room.js" */
/** @import {Session} from "../net/session.js" */

const QUIET_ZONE = 4;
const ONLY_HERE = "The server is not on a network, so this link works only on its own machine.";

export const waitingMarks = () => h("div", "waiting-marks", markIcon(1), markIcon(2), markIcon(1));

/** @param {string[]} rows of "0" and "1" */
function qrCode(rows) {
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: run, index }) => {
      return `M${index + QUIET_ZONE} ${y + QUIET_ZONE}h${run.length}v1h-${run.length}z`;
    }),
  );
  const size = rows.length + 2 * QUIET_ZONE;
  const attributes = { class: "qr", viewBox: `0 0 ${size} ${size}`, role: "img" };
  const label = { "aria-label": "QR code of the link" };
  return svg("svg", { ...attributes, ...label }, svg("path", { d: runs.join("") }));
}

/** The server knows an address that others can reach; this page's own may be localhost.
 * @param {string} code @returns {Promise<{url: string, qr?: string[], reachable?: boolean}>} */
async function fetchInvitation(code) {
  try {
    const response = await fetch(`invite${roomAddress(code)}`);
    if (response.ok) return await response.json();
  } catch {
    // The page's own address is the next best.
  }
  return { url: location.href };
}

/** @param {Session} session @param {Room} room */
function ownButtons(session, room) {
  const cancel = () => {
    noteVisit(room.code, {});
    session.leave(room);
    go("./");
  };
  // A second tab is the same person until it is told otherwise.
  const href = `${roomAddress(room.code)}&guest`;
  const other = { class: "button quiet", href, target: room.here ? "_blank" : "_self" };
  return h(
    "div",
    "buttons",
    !room.here && button("Wait here", () => session.request("join", { room: room.code })),
    button("Cancel", cancel),
    h("a", other, `Play the other side in ${room.here ? "a new" : "this"} tab`),
  );
}

/** @param {Session} session @param {Room} room */
export function invitation(session, room) {
  const { title } = session.game(room.state.game);
  const picture = h("div", "qr-frame");
  const link = h("div", "link");
  const buttons = ownButtons(session, room);
  fetchInvitation(room.code).then(({ url, qr, reachable }) => {
    fill(picture, qr?.length ? qrCode(qr) : waitingMarks());
    fill(link, copyField("Link", url), reachable === false && h("p", "problem", ONLY_HERE));
    if (!navigator.share) return;
    // It fails when the user thinks better of it.
    const share = () => navigator.share({ title: "Play with me", url }).catch(() => {});
    buttons.prepend(button("Share", share, { icon: "share" }));
  });
  return h(
    "section",
    "invitation",
    h(
      "header",
      {},
      h("h1", {}, "Invite a friend"),
      h("p", {}, `Send the link, or let them scan it. ${title} starts as they arrive.`),
    ),
    picture,
    h("div", "ways", link, h("p", {}, "Room code ", h("b", "code", room.code)), buttons),
  );
}

/** @param {Session} session @param {Room} room */
export function search(session, room) {
  const { title } = session.game(room.state.game);
  const text = `${title} starts when someone else asks for it, with the same clock.`;
  return notice("Looking for an opponent", text, waitingMarks(), ownButtons(session, room));
}
