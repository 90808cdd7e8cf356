// Explorers: the page holds every frame, ordered as in itertools.product.
for (const explorer of document.querySelectorAll(".riskmin-explorer")) {
  const frames = JSON.parse(explorer.querySelector("script").textContent);
  const sliders = [...explorer.querySelectorAll("input")];
  const update = () => {
    let frame = 0;
    for (const slider of sliders) {
      const captions = JSON.parse(slider.dataset.captions);
      frame = frame * captions.length + slider.valueAsNumber;
      slider.nextElementSibling.value = captions[slider.valueAsNumber];
      slider.setAttribute("aria-valuetext", captions[slider.valueAsNumber]);
    }
    explorer.querySelector("img").src = frames[frame];
  };
  for (const slider of sliders) slider.disabled = false;
  explorer.addEventListener("input", update);
  update();
}

// A link into a folded box unfolds it.
function unfoldTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  for (let box = target; box; box = box.parentElement) {
    if (box.matches("details")) box.open = true;
    if (box.matches(".toggle-hidden")) box.querySelector(".toggle-button").click();
  }
  return target;
}
const goToTarget = () => unfoldTarget()?.scrollIntoView({ behavior: "instant" });
addEventListener("hashchange", goToTarget);

// Formulas and figures above the target change their height, so follow it until the reader
// takes over. After a reload or the Back button, the browser knows where she was.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  const following = new AbortController();
  const options = { signal: following.signal, capture: true, passive: true };
  for (const event of ["DOMContentLoaded", "riskmin-typeset"]) {
    document.addEventListener(event, goToTarget, options);
  }
  addEventListener("load", goToTarget, { signal: following.signal });
  for (const event of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(event, () => following.abort(), options);
  }
  addEventListener("load", () => riskminMath.ready().then(() => following.abort()));
} else {
  addEventListener("load", unfoldTarget);
}

// Paper gets the proofs and digressions, but only the answers that the reader has opened.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details.sd-dropdown:not([open])")].filter(
    (fold) => !fold.closest(".quiz, .exercise") && !/^Hint/.test(fold.textContent.trim()),
  );
  for (const fold of folded) fold.open = true;
  const refold = () => {
    for (const fold of folded) fold.open = false;
  };
  addEventListener("afterprint", refold, { once: true });
});

// A table of formulas that is too wide becomes a list: each row a block, each cell a line
// that begins with its column's heading.
function fitTables() {
  for (const table of document.querySelectorAll("table.table:has(thead):has(.math)")) {
    if (table.querySelector(".math:not(:has(mjx-container))")) continue;
    table.classList.remove("stacked");
    if (table.offsetWidth <= table.parentElement.clientWidth + 1) continue;
    table.classList.add("stacked");
    for (const cell of table.querySelectorAll("td:not(:has(.column-name))")) {
      const name = Object.assign(document.createElement("div"), { className: "column-name" });
      name.append(...table.rows[0].cells[cell.cellIndex].cloneNode(true).childNodes);
      cell.prepend(name);
    }
  }
}
document.addEventListener("riskmin-typeset", fitTables);
document.addEventListener("toggle", (e) => e.target.querySelector("table") && fitTables(), true);
for (const event of ["load", "resize"]) addEventListener(event, fitTables);
