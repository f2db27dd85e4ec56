// @ts-check
// In a large run, a row that only passed or was skipped has no steps of its own. They are made from its outline's here.
/* global all, cellsOf, listing, make */

/** The backgrounds' steps over an element, outermost first. @type {(element: Element) => HTMLElement[]} */
function backgroundsOver(element) {
  const group = element.parentElement?.closest(".group");
  return group ? [...backgroundsOver(group), ...all(":scope > .background .steps", group)] : [];
}

/** @type {Listing["addDetails"]} */
listing.addDetails = (row) => {
  const [outline, link] = [row.closest(".outline"), row.querySelector("a")];
  if (!outline || !link || !row.dataset.line) return null;
  const [sign, word] = link.textContent?.split(" ") ?? [];
  const lists = [...backgroundsOver(outline), ...all(":scope > .body > .head > .steps", outline)];
  const body = make("div", {}, ...lists.map((list) => list.cloneNode(true)));
  const values = new Map(cellsOf(row).reverse().map(([column, value]) => [`<${column}>`, value]));
  for (const placeholder of all("mark", body)) placeholder.textContent = values.get(placeholder.textContent ?? "") ?? "";
  for (const step of all(".steps > li", body)) {
    step.className = word;
    step.prepend(make("span", { className: link.className.replace("pill", "mark"), role: "img", title: word }, sign));
  }
  const path = row.closest(".file")?.querySelector(".path")?.textContent;
  body.append(make("p", { className: "colophon" }, make("code", {}, `${path}:${row.dataset.line}`), make("a", { href: `#${row.id}` }, "Link")));
  row.append(make("tr", { className: "more" }, make("td", { colSpan: all("td", row).length }, body)));

  const summary = make("summary", {}, make("span", { className: link.className }, link.textContent ?? ""));
  const details = /** @type {HTMLDetailsElement} */ (make("details", {}, summary));
  const hadFocus = link === document.activeElement;
  link.parentElement?.classList.add("result");
  link.replaceWith(details);
  if (hadFocus) summary.focus({ preventScroll: true });
  return details;
};
