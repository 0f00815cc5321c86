const table = document.querySelector("#students");
const byText = new Intl.Collator(document.documentElement.lang, { numeric: true }).compare;
for (const title of table.tHead.rows[0].cells) {
  title.querySelector("button").addEventListener("click", () => {
    const sign = title.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
    title.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const rows = [...table.tBodies[0].rows].map((row) => [row, row.cells[title.cellIndex]]);
    rows.sort(([, a], [, b]) =>
      sign * (a.dataset.value ? a.dataset.value - b.dataset.value : byText(a.textContent, b.textContent)));
    table.tBodies[0].append(...rows.map(([row]) => row));
  });
}
