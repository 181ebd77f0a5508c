// Polls until a submission's commented pages are drawn.

const MAX_DELAY_MS = 5000;

const holder = () => document.getElementById("commented-pages");

for (let delay = 200; holder()?.querySelector("[data-pending]"); delay = Math.min(MAX_DELAY_MS, delay * 1.3)) {
  await new Promise((resolve) => setTimeout(resolve, delay));
  const response = await fetch(holder().dataset.url, { redirect: "manual" }).catch(() => null);
  if (response?.ok) holder().innerHTML = await response.text();
  else if (response && response.status < 500) break;
}
