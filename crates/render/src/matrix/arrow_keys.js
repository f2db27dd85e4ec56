// @ts-check
// Makes each table of scenarios one stop for the Tab key, within which the arrow keys move.
for (const table of document.querySelectorAll(".results")) {
  /** @type {(within: Element) => HTMLElement[]} */
  const controlsIn = (within) => [.../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll("a[href], button"))];
  /** @type {(it: Element) => boolean} */
  const isShown = (it) => !it.closest(".results [hidden]");
  const controls = controlsIn(table);
  controls.forEach((control) => (control.tabIndex = -1));

  /** @type {HTMLElement | undefined} */
  let tabStop;
  /** @type {(control?: HTMLElement) => void} */
  const setTabStop = (control) => {
    if (tabStop) tabStop.tabIndex = -1;
    tabStop = control;
    if (tabStop) tabStop.tabIndex = 0;
  };
  const keepTabStopShown = () => (tabStop && isShown(tabStop)) || setTabStop(controls.find(isShown));

  /** Where a key leads from a control. @type {(key: string, from: HTMLElement) => HTMLElement | undefined} */
  const destination = (key, from) => {
    const cell = /** @type {HTMLTableCellElement} */ (from.closest("td, th"));
    const row = controlsIn(cell.parentElement ?? cell).filter(isShown);
    const column = [...table.querySelectorAll("tr")].flatMap((it) => it.cells[cell.cellIndex] ?? []).filter(isShown);
    const [above, below] = [column.slice(0, column.indexOf(cell)).reverse(), column.slice(column.indexOf(cell) + 1)];
    const [[ArrowUp], [ArrowDown]] = [above, below].map((cells) => cells.flatMap(controlsIn));
    const at = row.indexOf(from);
    return { ArrowUp, ArrowDown, ArrowLeft: row[at - 1], ArrowRight: row[at + 1], Home: row[0], End: row.at(-1) }[key];
  };

  table.addEventListener("keydown", (event) => {
    if (!(event instanceof KeyboardEvent) || event.altKey || event.ctrlKey || event.metaKey) return;
    const next = destination(event.key, /** @type {HTMLElement} */ (event.target));
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  table.addEventListener("focusin", ({ target }) => setTabStop(/** @type {HTMLElement} */ (target)));
  // The filters announce each change with this event.
  addEventListener("resize", keepTabStopShown);
  keepTabStopShown();
  document.getElementById("arrow-keys")?.removeAttribute("hidden");
}
