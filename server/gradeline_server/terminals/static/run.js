// The page on which staff run a submission. It starts at once.

import { listProblems } from "./problems.js";
import { run } from "./terminal.js";

const button = document.getElementById("run");
const start = () => run(async () => ({ csrf_token: button.dataset.csrfToken }), (problems) => listProblems(problems));

button.addEventListener("click", start);
start();
