// @ts-check
// Keeps each table's headings in sight while any of it is, and the keyboard's focus clear of whatever is fixed.
(() => {
  const bar = document.getElementById("filters");
  const heads = [...document.querySelectorAll("thead")];

  /** How much of the window's top the filter bar covers. @type {() => number} */
  const barHeight = () => (bar && getComputedStyle(bar).position === "sticky" ? bar.offsetHeight : 0);

  // A heading sticks to its table's frame, which the page may have scrolled partly away.
  const placeHeadings = () => {
    const top = barHeight();
    for (const head of heads) {
      const frameTop = head.closest(".frame")?.getBoundingClientRect().top ?? top;
      head.style.top = `${Math.max(0, top - frameTop - 1)}px`;
    }
  };
  /** Says above each table whether more of it lies to the right. */
  const hints = [...document.querySelectorAll(".frame")].map((frame) => {
    const hint = Object.assign(document.createElement("p"), { className: "more-columns", textContent: "More columns to the right →" });
    const update = () => {
      const lastColumn = [...frame.querySelectorAll("thead th:not([hidden])")].at(-1);
      const beyond = (lastColumn?.getBoundingClientRect().right ?? 0) - frame.getBoundingClientRect().right;
      hint.hidden = beyond + frame.scrollLeft <= 1;
      const hasMore = frame.classList.toggle("has-more", beyond > 1);
      hint.style.visibility = hasMore ? "" : "hidden";
    };
    frame.before(hint);
    frame.addEventListener("scroll", update, { passive: true });
    return update;
  });

  const measure = () => {
    document.documentElement.style.setProperty("--bar", `${barHeight()}px`);
    // On a phone all columns have one width, which the widest sideways heading sets.
    for (const head of heads) {
      const widths = [...head.querySelectorAll(".sideways th > div")].map((it) => it.getBoundingClientRect().width);
      head.parentElement?.style.setProperty("--widest-heading", `${Math.max(0, ...widths) + 3}px`);
    }
    hints.forEach((update) => update());
    placeHeadings();
  };

  /** @type {(target: Element) => void} */
  const uncover = (target) => {
    const [frame, cell] = [target.closest(".frame"), target.closest("td, th")];
    const first = cell?.parentElement?.firstElementChild;
    if (!frame || !cell || !first) return;
    const margin = 6;
    const { left, right } = frame.getBoundingClientRect();
    const edge = first !== cell && getComputedStyle(first).position === "sticky" ? first.getBoundingClientRect().right : left;
    const box = cell.getBoundingClientRect();
    if (first !== cell) frame.scrollBy(box.left < edge ? box.left - edge : Math.max(0, box.right - right), 0);
    const head = frame.querySelector("thead");
    if (!head || head.contains(target)) return;
    for (const scroller of [frame, window]) {
      placeHeadings();
      scroller.scrollBy(0, Math.min(0, target.getBoundingClientRect().top - margin - head.getBoundingClientRect().bottom));
    }
    placeHeadings();
  };

  addEventListener("scroll", placeHeadings, { passive: true });
  addEventListener("resize", measure);
  addEventListener("toggle", measure, { capture: true });
  addEventListener("focusin", ({ target }) => {
    if (!(target instanceof Element) || !target.matches(":focus-visible")) return;
    // The browser makes its own scroll after this event.
    requestAnimationFrame(() => uncover(target));
  });
  measure();
})();
