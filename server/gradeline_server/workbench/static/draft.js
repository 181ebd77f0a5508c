// The draft's files, kept in step with the server. Until it has them, this browser holds a copy.

import { Trouble, requestJson } from "../terminals/requests.js";

const PAUSE_MS = 800;
const LONGEST_UNSAVED_MS = 4000;
const RETRY_MS = 3000;

/** Fires "status", "replaced" (by another tab's files), "displaced", "set-aside" and "time-up". */
export class Draft extends EventTarget {
  /** Why it isn't saved, if something is in the way. */
  trouble = null;
  /** Whether this browser could keep the unsaved typing. */
  isBackedUp = true;
  #writer = crypto.getRandomValues(new Uint32Array(3)).join("_");
  #sequence = 0;
  #edits = 0;
  #savedEdits = 0;
  #settings;
  #prefix;
  #sending;
  #timer;
  #dueAt;

  constructor(settings) {
    super();
    this.#settings = settings;
    this.#prefix = `gradeline-draft/${settings.state.user}/${settings.assignment}/`;
    this.#take(settings.state);
  }

  get isSaved() {
    return this.#edits === this.#savedEdits;
  }

  get paths() {
    return [...this.texts.keys(), ...this.stored.keys()].sort((a, b) => a.localeCompare(b));
  }

  /** Call it after each change to `texts` or `stored`. */
  changed() {
    this.#edits++;
    this.#backUp();
    this.#dueAt ??= Date.now() + LONGEST_UNSAVED_MS;
    if (!this.trouble) this.#saveIn(Math.min(PAUSE_MS, this.#dueAt - Date.now()));
    this.#tell("status");
  }

  /** Resolves once the server has everything, or rejects with the trouble. */
  async save() {
    clearTimeout(this.#timer);
    const wanted = this.#edits;
    while (this.#savedEdits < wanted) await (this.#sending ??= this.#send().finally(() => (this.#sending = null)));
  }

  saveSoon() {
    this.save().catch(() => {}); // It is shown, and tried again.
  }

  /** Takes what another tab or device has saved, unless something here would be lost. */
  async refresh() {
    const edits = this.#edits;
    if (!this.isSaved) return this.saveSoon();
    const state = await this.#state().catch(() => null);
    if (!state || edits !== this.#edits || state.revision <= this.revision) return;
    this.#take(state);
    this.#tell("replaced");
  }

  /** Sends what closed pages left unsaved. The server sets it aside if the draft has moved on. */
  async recover() {
    for (const key of stored((storage) => Object.keys(storage)) ?? []) {
      const left = key.startsWith(this.#prefix) && !key.endsWith(this.#writer) && localStorage.getItem(key);
      if (!left) continue;
      try {
        if ((await this.#post(left, { left_behind: "1" })).set_aside) this.#tell("set-aside");
        if (localStorage.getItem(key) === left) localStorage.removeItem(key);
      } catch {
        continue; // It stays for the next visit.
      }
      await this.refresh();
    }
  }

  #take({ texts, stored, revision, csrf_token }) {
    this.texts = new Map(Object.entries(texts));
    this.stored = new Map(Object.entries(stored));
    this.revision = revision;
    this.csrfToken = csrf_token;
  }

  #json() {
    const texts = Object.fromEntries([...this.texts].map(([path, text]) => [path, text.toWellFormed?.() ?? text]));
    const page = { revision: this.revision, writer: this.#writer, sequence: ++this.#sequence };
    return JSON.stringify({ texts, stored: Object.fromEntries(this.stored), ...page });
  }

  #backUp() {
    const key = this.#prefix + this.#writer;
    const change = (storage) => (this.isSaved ? storage.removeItem(key) : storage.setItem(key, this.#json()));
    this.isBackedUp = stored(change) !== null;
  }

  /** A new sign-in brings a new token. It may also be someone else's. */
  async #state() {
    const state = await requestJson(this.#settings.stateUrl);
    if (state.user !== this.#settings.state.user) throw new Trouble("signed-out", "Someone else is now signed in on this browser.");
    this.csrfToken = state.csrf_token;
    return state;
  }

  #post(json, fields) {
    return requestJson(this.#settings.saveUrl, { csrf_token: this.csrfToken, files: new Blob([json]), ...fields });
  }

  async #send() {
    this.#dueAt = null;
    try {
      if (this.trouble) await this.#state();
      const edits = this.#edits;
      const reply = await this.#post(this.#json());
      this.#savedEdits = edits;
      this.revision = reply.revision ?? this.revision;
      this.trouble = null;
      this.#backUp();
      if (!this.isSaved) this.#saveIn(PAUSE_MS);
      if (reply.displaced) this.#tell("displaced");
      if (reply.time_up) this.#tell("time-up");
    } catch (trouble) {
      // A first refusal may only be of a token from before a new sign-in.
      this.#saveIn(this.trouble || trouble.kind !== "refused" ? RETRY_MS : 0);
      throw (this.trouble = trouble);
    } finally {
      this.#tell("status");
    }
  }

  #saveIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.saveSoon(), ms);
  }

  #tell(name) {
    this.dispatchEvent(new Event(name));
  }
}

/** Null if the browser's storage is full or turned off. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
