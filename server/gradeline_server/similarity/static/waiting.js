// Loads the page again when the comparison has ended.

const DELAY_MS = 1000;

const { url } = document.getElementById("comparing").dataset;

async function isPending() {
  try {
    const response = await fetch(url, { redirect: "manual" });
    // After a refusal, such as for having signed out, the whole page explains why.
    return response.ok ? (await response.json()).pending : response.status >= 500;
  } catch {
    return true;
  }
}

do await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
while (await isPending());
location.reload();
