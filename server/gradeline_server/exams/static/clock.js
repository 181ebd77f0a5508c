// Counts an exam's time down. The server's clock rules, so this asks it again now and then.

const ASK_EVERY_MS = 60_000;
const PATIENCE_MS = 3_000;
const WARNING_MINUTES = [1, 5];

const banner = document.querySelector(".exam-clock");
const timer = banner.querySelector("[role=timer]");
const alert = banner.querySelector("[role=alert]");
const ending = banner.querySelector(".exam-end");

// Only differences of the computer's clock are used, so it may be set wrong.
let endMs = Date.now() + 1000 * Number(banner.dataset.secondsLeft);
let askedMs = Date.now();
let warned;
let isOver = false;

async function ask() {
  askedMs = Date.now();
  try {
    const reply = await fetch(banner.dataset.url, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const { seconds_left: seconds } = await reply.json();
    const newEndMs = seconds === null ? Infinity : Date.now() + 1000 * seconds;
    if (seconds !== 0 && Math.abs(newEndMs - endMs) > 10_000) ending.hidden = true;
    endMs = newEndMs;
  } catch {
    // With no answer, the last known end stands.
  }
}

function show(seconds) {
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : "";
  timer.textContent = `${hours}${two((seconds % 3600) / 60)}:${two(seconds % 60)} left.`;
  const warning = WARNING_MINUTES.find((minutes) => seconds <= 60 * minutes);
  banner.classList.toggle("warn", Boolean(warning));
  if (warning && warning !== warned) {
    alert.textContent = `Less than ${warning === 1 ? "a minute" : `${warning} minutes`} left.`;
  }
  warned = warning;
}

async function tick() {
  if ((!isOver && Date.now() >= endMs) || Date.now() - askedMs >= ASK_EVERY_MS) await ask();
  const seconds = Math.ceil((endMs - Date.now()) / 1000);
  if (isOver && seconds > 0) {
    timer.textContent = alert.textContent = "You have been given more time. Reload this page.";
    return;
  }
  banner.hidden = seconds === Infinity;
  if (seconds > 0) {
    show(seconds);
  } else if (!isOver) {
    isOver = ending.hidden = true;
    timer.textContent = alert.textContent = "Your time is up.";
    banner.classList.add("warn");
    document.dispatchEvent(new Event("exam-time-up"));
  }
  setTimeout(tick, 250);
}

banner.classList.add("pinned");
tick();
