// Stores one file of the draft as it is edited, and never over a change made elsewhere.

import { button, make } from "./dom.js";

const PAUSE_MS = 350;
const RETRY_MS = 3000;
const REFUSED =
  "This change can't be stored: you were signed out, or the draft was saved or discarded elsewhere. " +
  "Copy what you need from this page, then reload it.";

const status = document.getElementById("draft-status");
const trouble = document.getElementById("draft-trouble");

/** Posts `content()` to the element's data-url after each input in it, and hands on the reply. */
export function autosave(element, content, onReply = () => {}) {
  let seen = element.dataset.seen;
  let unsent = false;
  let sending = null;
  let timer;

  function stop(message, ...actions) {
    unsent = true;
    status.textContent = "Not stored";
    if (trouble.querySelector("p")?.textContent === message) return;
    trouble.replaceChildren(make("div.notice.bad", {}, make("p", {}, message), actions.length && make("div.row", {}, actions)));
  }

  function offerChoice(theirs) {
    const keep = () => {
      seen = theirs;
      trouble.replaceChildren();
      flush();
    };
    const take = () => {
      unsent = false;
      location.reload();
    };
    stop(
      "This was changed in another tab, or by another instructor, since you opened it. What you see here is not stored yet.",
      button("Replace theirs with mine", keep),
      button("Drop mine, and show theirs", take),
    );
  }

  async function send() {
    unsent = false;
    const body = new FormData();
    body.set("csrf_token", document.querySelector("[name=csrf_token]").value);
    body.set("seen", seen);
    body.set("files", new Blob([content()]), "content");
    try {
      const response = await fetch(element.dataset.url, { method: "POST", body, redirect: "manual" });
      if (response.status >= 500) throw new Error(response.statusText);
      if (!response.ok) return stop(response.status === 413 ? "This is too large to store. Upload it as a file." : REFUSED);
      const reply = await response.json();
      if (reply.refusal) return stop(reply.refusal);
      if (!reply.stored) return offerChoice(reply.seen);
      seen = reply.seen;
      trouble.replaceChildren();
      if (unsent) return true;
      status.textContent = "Draft stored";
      onReply(reply);
      return true;
    } catch {
      stop("The server isn't answering. Keep this page open: it will go on trying.");
      timer = setTimeout(flush, RETRY_MS);
    }
  }

  /** Resolves to whether everything is stored. */
  async function flush() {
    clearTimeout(timer);
    while (sending || unsent) {
      sending ??= send().finally(() => (sending = null));
      if (!(await sending)) return false;
    }
    return true;
  }

  async function afterStoring(event, again) {
    if (!unsent && !sending) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (await flush()) again();
    else trouble.scrollIntoView({ block: "nearest" });
  }

  element.addEventListener("input", () => {
    unsent = true;
    if (!trouble.firstChild) status.textContent = "Storing…";
    clearTimeout(timer);
    timer = setTimeout(flush, PAUSE_MS);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) afterStoring(event, () => link.click());
  });
  document.addEventListener("submit", (event) => {
    if (event.target.method === "post") afterStoring(event, () => event.target.requestSubmit(event.submitter));
  }, true);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    flush();
  });
  addEventListener("beforeunload", (event) => {
    if (unsent || sending) event.preventDefault();
  });
}
