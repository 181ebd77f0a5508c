// Asks the server for something, and puts each way of failing into words.

const PATIENCE_MS = 20_000;

/** `kind` is "offline", "signed-out" or "refused". */
export class Trouble extends Error {
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/** Gives the reply's text. With `fields`, it posts them. */
export async function request(url, fields) {
  const body = fields && new FormData();
  for (const [name, value] of Object.entries(fields ?? {})) body.set(name, value);
  let response, text;
  try {
    const method = fields ? "POST" : "GET";
    response = await fetch(url, { method, body, redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) });
    text = await response.text();
  } catch {
    throw new Trouble("offline", "The server isn't answering. Check your connection.");
  }
  if (response.ok) return text;
  if (response.type === "opaqueredirect") throw new Trouble("signed-out", "You have been signed out.");
  const explanation = new DOMParser().parseFromString(text, "text/html").querySelector("main p")?.textContent;
  throw new Trouble(response.status >= 500 ? "offline" : "refused", explanation ?? "The server isn't answering.");
}

export async function requestJson(url, fields) {
  const reply = JSON.parse(await request(url, fields));
  if (reply.refusal) throw new Trouble("refused", reply.refusal);
  return reply;
}
