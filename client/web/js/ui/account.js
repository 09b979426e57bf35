// The dialogs about who is playing: choosing a name, keeping it, and signing in with a token.

import { refusedWith } from "../net/link.js";
import { button, confirmed, copyField, dialog, reasonOf } from "./controls.js";
import { h, nameTag } from "./dom.js";
import { pageOnlyLooks } from "./navigation.js";

/** @import {Refusal} from "../net/link.js" */
/** @import {Credentials} from "../net/protocol.js" */
/** @import {Session} from "../net/session.js" */

const TAKES_OVER = "Playing here disconnects any bot that has your name.";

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
    const typed = [...new FormData(form)].map(([key, value]) => [key, String(value).trim()]);
    explainFailure(problem, async () => {
      await submit(Object.fromEntries(typed.filter(([, value]) => value)));
      form.closest("dialog")?.close();
    });
  };
  const form = h("form", { onsubmit }, ...fields, problem, h("button", "button primary", label));
  return form;
}

/** @param {Session} session @param {Credentials} member */
function showOnlooker(session, member) {
  const play = () => {
    box.close();
    session.connect(member);
  };
  const box = dialog("You are looking on", [
    h("p", "you", nameTag(member.name ?? "")),
    h("p", {}, `You can watch, but not play. ${TAKES_OVER}`),
    h(
      "div",
      "buttons",
      button("Keep looking", () => box.close()),
      button("Play here", play, { kind: "primary" }),
    ),
  ]);
}

/** @param {Session} session */
export function showAccount(session) {
  if (session.looksOnAs) {
    showOnlooker(session, session.looksOnAs);
    return;
  }
  const profile = session.profiles.current;
  if (!profile) return;
  const { name, token, registered } = profile;
  /** Someone who has just typed a name means that one, not the name that they still have. */
  const register = async () => {
    const typed = box.querySelector("input")?.value.trim();
    if (typed && typed !== name) await session.signIn({ name: typed });
    if (!session.profiles.current?.registered) await session.register();
    box.close();
    showAccount(session);
  };
  const problem = problemLine();
  const signOut = async () => {
    const warning = "This browser forgets the token, and you cannot sign in again without it.";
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
  const other = session.games.length
    ? h("p", {}, "Finish your game first: it belongs to this name.")
    : credentialsForm(
        [nameField(), secretField("Token, if the name is registered", "token", false)],
        "Change name or sign in",
        (credentials) => session.signIn(credentials),
      );
  const sections = registered
    ? [...own, h("h3", {}, "Play under another name"), other]
    : [other, h("h3", {}, "Keep this name"), ...own];
  const box = dialog("Your name", [h("p", "you", nameTag(name)), ...sections]);
}

/** Resolves when the dialog closes, with or without a second player. @param {Session} session */
export function askForPartner(session) {
  const box = dialog("Second player", [
    h("p", {}, "This server is for members only, so the second player signs in too."),
    credentialsForm([nameField(), secretField("Token", "token", true)], "Sign in", (credentials) =>
      session.partner.signIn(credentials),
    ),
  ]);
  return new Promise((resolve) => box.addEventListener("close", resolve));
}

/** @param {Session} session */
function askToSignIn(session) {
  /** @param {Credentials} credentials */
  const signIn = (credentials) => session.signIn(credentials);
  const projector = new URLSearchParams(location.search).has("standings");
  const looks = pageOnlyLooks();
  /** @param {Credentials} member */
  const enter = (member) => signIn(looks ? { looksOnAs: member } : member);
  const content = [
    h("p", {}, "This server is for members only. Your host has your name and token."),
    h("p", {}, looks ? "You will only look on, so your bot can keep playing." : TAKES_OVER),
    credentialsForm([nameField(), secretField("Token", "token", true)], "Sign in", enter),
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
  /** @param {Credentials} credentials */
  const goOnAs = (credentials) => () => {
    box.close();
    session.connect(credentials);
  };
  const { credentials } = session.player;
  const replaced = refusedWith(refusal, "replaced");
  const text = replaced ? "You are playing in another tab or on another device." : refusal.message;
  const buttons = h(
    "div",
    "buttons",
    button("Be someone else", goOnAs({})),
    button(replaced ? "Continue here" : "Try again", goOnAs(credentials), { kind: "primary" }),
  );
  const title = replaced ? "Continued elsewhere" : "Disconnected";
  const box = dialog(title, [h("p", {}, text), buttons], { forced: true });
}
