"use strict";
const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(table, header) {
  const descending = header.getAttribute("aria-sort") === "ascending";
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[header.cellIndex];
    return { row, key: (cell.dataset.value ?? cell.textContent).trim() };
  });
  const numeric = keyed.every(({ key }) => !isNaN(key));
  const order = (a, b) => (numeric ? a - b : collator.compare(a, b)) * (descending ? -1 : 1);
  // Empty cells go last in both directions.
  keyed.sort((a, b) => (a.key === "") - (b.key === "") || order(a.key, b.key));
  table.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

function filter(id) {
  const plain = (text) => text.normalize("NFC").toLowerCase();
  const tests = [...document.querySelectorAll(`input[data-filters="${id}"]`)].map((input) =>
    input.type === "search"
      ? (row) => plain([...row.cells].map((cell) => cell.textContent).join(" ")).includes(plain(input.value.trim()))
      : (row) => Number(row.dataset.value || 0) >= Number(input.value),
  );
  const rows = [...document.getElementById(id).tBodies[0].rows];
  for (const row of rows) row.hidden = !tests.every((test) => test(row));
  for (const output of document.querySelectorAll(`output[data-counts="${id}"]`))
    output.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
}

function build(details) {
  const template = details.querySelector(":scope > template");
  template?.replaceWith(template.content);
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.tagName !== "DETAILS") return;
  build(target);
  target.open = true;
  target.scrollIntoView();
  setTimeout(() => target.querySelector("summary").focus());
}

for (const table of document.querySelectorAll("table.sortable"))
  for (const header of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    button.addEventListener("click", () => sortBy(table, header));
    header.append(button);
  }
for (const input of document.querySelectorAll("input[data-filters]"))
  input.addEventListener("input", () => filter(input.dataset.filters));
document.addEventListener("toggle", (event) => build(event.target), true);
document.addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
reveal(location.hash);
