// Shows how far some background work has got, and loads the page again when it has ended.

const DELAY_MS = 1000;

const line = document.getElementById("following");

async function isRunning() {
  try {
    const response = await fetch(line.dataset.url, { redirect: "manual" });
    // After a refusal, such as for having signed out, the whole page explains why.
    if (!response.ok) return response.status >= 500;
    const { running, progress } = await response.json();
    if (line.textContent !== progress) line.textContent = progress;
    return running;
  } catch {
    return true;
  }
}

do await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
while (await isRunning());
location.reload();
