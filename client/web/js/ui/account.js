// The dialogs about who is playing: choosing a name, keeping it, and signing in with a token.

import { putProfileAside } from "../net/identity.js";
import { refusedWith } from "../net/link.js";
import { playedInBrowser } from "../net/visits.js";
import { button, confirmed, copyField, dialog, reasonOf } from "./controls.js";
import { h, nameTag } from "./dom.js";

/** @import {Refusal} from "../net/link.js" */
/** @import {Credentials} from "../net/protocol.js" */
/** @import {Session} from "../net/session.js" */

/** @param {string} label @param {string} name @param {object} [more] */
function field(label, name, more) {
  const attributes = { name, autocapitalize: "none", spellcheck: "false", ...more };
  return h("label", "field-row", label, h("input", attributes));
}

const nameField = () => field("Name", "name", { required: true, autocomplete: "username" });

/** @param {string} label @param {string} name @param {boolean} required */
const secretField = (label, name, required) =>
  field(label, name, { required, type: "password", autocomplete: "current-password" });

const problemLine = () => h("p", { class: "problem", role: "alert" });

/** A toast would lie behind the dialog. @param {HTMLElement} line @param {() => unknown} action */
async function explainFailure(line, action) {
  line.textContent = "";
  try {
    await action();
  } catch (error) {
    line.textContent = reasonOf(error);
  }
}

/** @param {HTMLFormElement | null} form @returns {Credentials} */
function filledIn(form) {
  const typed = [...new FormData(form ?? undefined)].map(([key, value]) => [
    key,
    String(value).trim(),
  ]);
  return Object.fromEntries(typed.filter(([, value]) => value));
}

/**
 * A form that closes its dialog when `submit` succeeds, and otherwise says why it did not.
 * @param {HTMLElement[]} fields @param {string} label
 * @param {(credentials: Credentials) => Promise<unknown>} submit
 */
function credentialsForm(fields, label, submit) {
  const problem = problemLine();
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    explainFailure(problem, async () => {
      await submit(filledIn(form));
      form.closest("dialog")?.close();
    });
  };
  const form = h("form", { onsubmit }, ...fields, problem, h("button", "button primary", label));
  return form;
}

/** @param {Session} session */
export function showAccount(session) {
  if (!session.profile) return;
  const { name, token, registered } = session.profile;
  const playing = session.seats.some(playedInBrowser);
  /** Someone who has just typed a name means that one, not the name that they still have. */
  const register = async () => {
    const typed = filledIn(box.querySelector("form"));
    if (typed.token || (typed.name && typed.name !== name))
      await session.signIn({ name, ...typed });
    if (!session.profile?.registered) await session.register();
    box.close();
    showAccount(session);
  };
  const problem = problemLine();
  const signOut = async () => {
    const warning =
      "This browser forgets the token, and you cannot sign in again without it." +
      (playing ? " You are in the middle of a game, and lose it if you stay away." : "");
    if (!(await confirmed("Sign out?", warning, "Sign out"))) return;
    box.close();
    session.signOut();
  };
  const own = registered
    ? [
        h("p", {}, "The name is yours for good. Keep its token: it signs you in anywhere."),
        h("details", {}, h("summary", {}, "Show my token"), copyField("Token", token)),
        button("Sign out", signOut),
      ]
    : [
        h("p", {}, "You are a guest. Register to keep this name for good and earn a rating."),
        problem,
        button("Register this name", () => explainFailure(problem, register)),
      ];
  const other = playing
    ? h("p", {}, "Finish your game first: it belongs to this name.")
    : credentialsForm(
        [nameField(), secretField("Token, if the name is registered", "token", false)],
        "Change name or sign in",
        (credentials) => session.signIn(credentials),
      );
  const sections = registered
    ? [...own, h("h3", {}, "Play under another name"), other]
    : [other, h("h3", {}, "Keep this name"), ...own];
  const tab = h(
    "a",
    { class: "button", href: "?guest", target: "_blank" },
    "New tab as another guest",
  );
  const box = dialog("Your name", [h("p", "you", nameTag(name)), ...sections, tab]);
}

/** @param {Session} session */
function askToSignIn(session) {
  /** @param {Credentials} credentials */
  const signIn = (credentials) => session.signIn(credentials);
  const projector = new URLSearchParams(location.search).has("standings");
  const content = [
    h("p", {}, "This server is for members only. Your host has your name and token."),
    credentialsForm([nameField(), secretField("Token", "token", true)], "Sign in", signIn),
    projector && h("h3", {}, "Or, as the host"),
    projector && credentialsForm([secretField("Admin token", "admin", true)], "Show", signIn),
  ];
  dialog("Sign in", content, { forced: true });
}

/** Asks how to go on after the server has turned this tab away.
 * @param {Session} session @param {Refusal} refusal */
export function askAfterStop(session, refusal) {
  for (const open of document.querySelectorAll("dialog")) open.close();
  if (refusedWith(refusal, "members_only")) {
    askToSignIn(session);
    return;
  }
  const again = () => {
    box.close();
    session.connect();
  };
  const asGuest = () => {
    putProfileAside();
    again();
  };
  const buttons = [
    button("Be someone else", asGuest),
    button("Try again", again, { kind: "primary" }),
  ];
  const content = [h("p", {}, refusal.message), h("div", "buttons", ...buttons)];
  const box = dialog("Disconnected", content, { forced: true });
}
