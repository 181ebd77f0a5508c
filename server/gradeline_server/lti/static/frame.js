// What the pages inside an LMS's frame do.
document.querySelector("#reply")?.submit();

document.querySelector("#close")?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});

// An LMS honours each launch once.
document.querySelector("#open")?.addEventListener("click", (event) => {
  event.target.parentElement.hidden = true;
  document.querySelector("#opened").textContent =
    "It is open in another tab. To open it again, reload this page.";
});
