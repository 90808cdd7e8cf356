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
