// Sends whatever is dropped on the page, folders included. The form also works without this.

const form = document.querySelector("form.upload");
const input = form.elements.files;
const message = form.querySelector(".upload-message");
const hasFiles = (event) => event.dataTransfer.types.includes("Files");

form.querySelector(".upload-plain").hidden = true;
form.querySelector(".upload-drop").hidden = false;

/** Adds the files under an entry to `found`, each named by its path. */
async function collect(entry, found) {
  if (found.length > input.dataset.maxFiles) return;
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    found.push(new File([file], entry.fullPath.slice(1)));
  } else if (!entry.name.startsWith(".")) {
    const reader = entry.createReader();
    const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
      for (const child of batch) await collect(child, found);
    }
  }
}

async function droppedFiles(transfer) {
  // The browser empties the transfer at the first await.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const dropped = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = [];
  for (const [entry, file] of dropped) {
    if (entry?.isDirectory) await collect(entry, found);
    else found.push(file);
  }
  return found;
}

function objection(files) {
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (files.length > input.dataset.maxFiles) return "That is too many files. Send only your own code, or a zip of it.";
  if (bytes > input.dataset.maxBytes) return "That is too large. Leave out build output, libraries and videos.";
  return files.length ? "" : "That folder has no files. Drop the one that holds your code.";
}

document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  form.classList.add("is-target");
});

document.addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) form.classList.remove("is-target");
});

document.addEventListener("drop", async (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  form.classList.remove("is-target");
  form.scrollIntoView({ block: "nearest" });
  const chosen = new DataTransfer();
  try {
    for (const file of await droppedFiles(event.dataTransfer)) chosen.items.add(file);
  } catch {
    message.textContent = "Your browser couldn't read that. Make a zip of it, and choose the zip.";
    return;
  }
  input.files = chosen.files;
  message.textContent = objection([...input.files]);
  if (!message.textContent) form.requestSubmit();
});

form.addEventListener("submit", (event) => {
  const problem = objection([...input.files]);
  if (problem) event.preventDefault();
  message.textContent = problem || "Uploading…";
});

addEventListener("pageshow", () => (message.textContent = ""));
