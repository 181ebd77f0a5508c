// Keeps the next ungraded submission's page ready, and shows the class's progress.

import { arrive, desk, on, toast } from "./desk.js";

/** A promise of `{ id, url, page }`. The id is null when nothing is left. */
let ready;

async function fetchNext() {
  const from = desk().dataset.id;
  const next = await (await fetch(desk().dataset.nextUrl)).json();
  if (from === desk().dataset.id) {
    const progress = Object.assign(document.getElementById("class-progress"), { hidden: false });
    Object.assign(progress.firstElementChild, { max: next.total || 1, value: next.done });
    progress.lastElementChild.textContent = `${next.done} of ${next.total} finished`;
  }
  if (next.url) next.page = new DOMParser().parseFromString(await (await fetch(next.url)).text(), "text/html");
  return next;
}

export const prefetch = () => (ready = fetchNext().catch(() => null));

async function avoid(taken) {
  const [asked, next] = [ready, await ready];
  if (asked === ready && (!next || taken.includes(next.id))) prefetch();
}

export async function goOn(taken = []) {
  await avoid(taken);
  const next = (await ready)?.id ? await ready : await prefetch();
  if (!next) toast("The next submission can't be fetched. Reload the page.", { bad: true });
  else if (next.page?.getElementById("desk")) arrive(next.page, next.url);
  else location.assign(next.url ?? desk().dataset.queueUrl);
}

on("arrived", prefetch);
on("polled", avoid);
