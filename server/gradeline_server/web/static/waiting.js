// Shows the page again once it no longer has an element with the id "waiting".

import { request } from "../terminals/requests.js";

const MAX_WAIT_MS = 3000;

for (let waitMs = 250; ; waitMs = Math.min(waitMs * 1.3, MAX_WAIT_MS)) {
  await new Promise((resolve) => setTimeout(resolve, waitMs));
  const html = await request(location.href).catch(() => null);
  if (html && !new DOMParser().parseFromString(html, "text/html").getElementById("waiting")) break;
}
location.reload();
