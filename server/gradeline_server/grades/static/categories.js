// Offers each category to the assignments under the name that is being typed for it.

for (const input of document.querySelectorAll("[data-category]")) {
  const options = document.querySelectorAll(`.scheme option[value="${input.dataset.category}"]`);
  const rename = () => {
    for (const option of options) {
      option.textContent = input.value.trim();
      option.hidden = option.disabled = !option.textContent;
    }
  };
  input.addEventListener("input", rename);
  rename();
}
