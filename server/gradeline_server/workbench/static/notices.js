// What the editor's page tells and asks its user.

import { make } from "../editor/dom.js";

const byId = (id) => document.getElementById(id);

/** With no parts, it clears the notice. */
export function notify(kind, ...parts) {
  byId("notice").replaceChildren(...(parts.length ? [make(`p.notice.lines.${kind}`, {}, parts)] : []));
  if (parts.length) byId("notice").scrollIntoView({ block: "nearest" });
}

/** Resolves to whether the dialog was accepted. */
export function answer(dialog) {
  dialog.returnValue = "";
  dialog.querySelector("[data-close]").onclick = () => dialog.close();
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "ok"), { once: true }));
}

let shownTrouble = "";

export function showSaving(draft, signInUrl) {
  const { trouble, isSaved, isBackedUp, revision } = draft;
  byId("save-status").textContent = trouble ? "Not saved" : !isSaved ? "Saving…" : revision ? "Draft saved" : "";
  const meanwhile = isBackedUp
    ? "Your typing is kept in this browser, and is saved as soon as it can be."
    : "Keep this page open: your typing is saved as soon as it can be.";
  const text = trouble ? `${trouble.message} ${meanwhile} ` : "";
  if (text === shownTrouble) return;
  shownTrouble = text;
  const signIn = trouble?.kind === "signed-out" && make("a", { href: signInUrl, target: "_blank" }, "Sign in again, in a new tab");
  byId("save-trouble").replaceChildren(...(trouble ? [make("p.notice.bad", {}, text, signIn)] : []));
}
