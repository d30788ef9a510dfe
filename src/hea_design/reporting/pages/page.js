const config = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
  toImageButtonOptions: { scale: 3 },
};
const holders = [...document.querySelectorAll(".chart")];
const drawn = holders.map((holder) => {
  const { data, layout } = JSON.parse(holder.dataset.chart);
  return Plotly.newPlot(holder, data, layout, config);
});
Promise.all(drawn).then(() => (document.body.dataset.drawn = "yes"));

function sortKey(cell) {
  return "key" in cell.dataset ? Number(cell.dataset.key) : cell.textContent;
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const rows = [...body.rows].map((row) => [sortKey(row.cells[heading.cellIndex]), row]);
  rows.sort(([a], [b]) => {
    if (a === "" || b === "") return (a === "") - (b === ""); // blanks stay last
    const areNumbers = typeof a === "number" && typeof b === "number";
    return sign * (areNumbers ? a - b : `${a}`.localeCompare(`${b}`, "en", { numeric: true }));
  });
  body.append(...rows.map(([, row]) => row));
}

for (const heading of document.querySelectorAll("thead th")) {
  heading.addEventListener("click", () => sortBy(heading));
  heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(heading));
}

for (const button of document.querySelectorAll("button.print")) {
  button.addEventListener("click", () => {
    document.body.classList.add("sheets-only");
    window.print();
  });
}
window.addEventListener("afterprint", () => document.body.classList.remove("sheets-only"));
