// @ts-check
// Filters the tests of the HTML report by status and by text.
"use strict";

(() => {
  const filters = /** @type {HTMLElement} */ (document.getElementById("filters"));
  const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const shown = /** @type {HTMLElement} */ (document.getElementById("shown"));
  const boxes = Array.from(filters.querySelectorAll("input")).filter((box) => box !== search);
  const batches = Array.from(document.querySelectorAll("section"), (batch) => ({
    batch,
    tests: Array.from(batch.children, (row) => ({
      row,
      group: row.getAttribute("data-group") || "",
      text: (row.textContent || "").toLowerCase(),
    })),
  }));

  function applyFilters() {
    const groups = new Set(boxes.filter((box) => box.checked).map((box) => box.value));
    const wanted = search.value.trim().toLowerCase();
    let count = 0;
    for (const { batch, tests } of batches) {
      const before = count;
      for (const { row, group, text } of tests) {
        const matches = groups.has(group) && text.includes(wanted);
        row.toggleAttribute("hidden", !matches);
        if (matches) count += 1;
      }
      batch.hidden = count === before;
    }
    shown.textContent = `${count} shown`;
  }

  /** Opens the test that the timeline or the address points to, even if it was filtered out. */
  function revealTarget() {
    const row = document.getElementById(location.hash.slice(1));
    if (!row) return;
    if (row.hidden) {
      search.value = "";
      for (const box of boxes) box.checked = true;
      applyFilters();
    }
    if (row instanceof HTMLDetailsElement) row.open = true;
    row.scrollIntoView();
  }

  filters.addEventListener("input", applyFilters);
  window.addEventListener("hashchange", revealTarget);
  filters.hidden = false;
  applyFilters();
  revealTarget();
})();
