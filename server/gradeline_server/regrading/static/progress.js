// Moves the bar while a regrade runs, and loads the preview once it is ready.

const DELAY_MS = 700;

const bar = document.getElementById("regrade-progress");
const done = document.getElementById("regrade-done");

for (let over = false; !over; ) {
  await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
  const response = await fetch(bar.dataset.url, { redirect: "manual" }).catch(() => null);
  if (!response || response.status >= 500) continue;
  // Signed out, or no longer allowed. The whole page explains which.
  if (!response.ok) break;
  const progress = await response.json();
  done.textContent = bar.value = progress.done;
  over = progress.over;
}
location.reload();
