// Polls until the report is ready: fast at first, and slower with time and with a long queue.

const FIRST_DELAY_MS = 40;
const SHARE_OF_WAIT = 0.1;
const MAX_DELAY_AT_FRONT_MS = 1000;
const DELAY_PER_PLACE_MS = 100;
const MAX_DELAY_MS = 5000;

const state = document.getElementById("state");
const announcement = document.getElementById("announcement");
const pending = () => state.querySelector(".pending");
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let shown = null;
const start = performance.now();
while (pending()) {
  const delay = Math.min(MAX_DELAY_AT_FRONT_MS, SHARE_OF_WAIT * (performance.now() - start));
  const ahead = Math.max(0, pending().dataset.place - 1);
  await sleep(Math.min(MAX_DELAY_MS, Math.max(FIRST_DELAY_MS, delay, ahead * DELAY_PER_PLACE_MS)));
  let html;
  try {
    const response = await fetch(state.dataset.url, { redirect: "manual" });
    if (response.status >= 500) throw new Error(response.statusText);
    if (!response.ok) {
      // Signed out, or no longer allowed. The whole page explains which.
      location.reload();
      break;
    }
    html = await response.text();
  } catch {
    state.querySelector(".pending-status b").textContent = "The server isn't answering. Still trying…";
    shown = null;
    continue;
  }
  if (html !== shown) {
    state.innerHTML = shown = html;
    // What stands elsewhere on the page, and changes with the result.
    for (const part of state.querySelectorAll("template[data-into]")) {
      document.querySelector(part.dataset.into).replaceChildren(part.content);
    }
    announcement.textContent = state.querySelector(".pending-status")?.textContent ?? state.dataset.done ?? "The report is ready.";
  }
}
