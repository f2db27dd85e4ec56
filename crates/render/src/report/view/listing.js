// @ts-check
/* global folded */
/* exported byId, detailsOf */
/**
 * A scenario, as the filters see it.
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} status empty for an outline with no rows
 * @property {boolean} flaky
 * @property {string[]} facets its tags, services, environment and trends, in lower case
 * @property {() => string} text
 * @property {HTMLElement} [element] where it is, if on this page
 */
/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(facets?: string) => string[]} */
const facetsOf = (facets) => (facets ?? "").toLowerCase().split("\n");
/** @type {(make: () => string) => () => string} */
const once = (make) => {
  let made = "";
  return () => (made ||= make());
};

/** Its words, and not the page's own. @type {(element: Element) => string} */
function wordsOf(element) {
  const isOurs = ".time, .mark, .tally, .colophon a, .brief .more, .anchor, .stack > summary, p.soft";
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    node instanceof Element && node.matches(isOurs) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT);
  let words = "";
  for (let node; (node = walker.nextNode()); ) words += node.nodeValue ?? (node.nodeName === "MARK" ? "" : " ");
  return folded(words);
}

/** The headings, prose, backgrounds and outline steps of all that encloses it. @type {Map<Element, string>} */
const headings = new Map();
/** @type {(element: Element) => string} */
function headingsOver(element) {
  const group = element.parentElement?.closest(".group");
  if (!group) return "";
  if (!headings.has(group)) headings.set(group, [headingsOver(group), ...all(":scope > :is(.head, .background), :scope > .body > .head, :scope > .scroll > table > thead .column", group).map(wordsOf)].join(" "));
  return headings.get(group) ?? "";
}

/** Its facets as words to search. @type {(facets: string[]) => string} */
const facetWords = (facets) => facets.map((facet) => facet.replace(/^[a-z]+:/, "")).join(" ");

/** An outline's text, and the same with a row's values in place. @type {(text: string, cells: string[][]) => string} */
function withRow(text, cells) {
  const values = new Map(cells.map(([column, value]) => [`<${column}>`, value]));
  return cells.length ? `${text} ${text.replace(/<[^<>]*>/g, (placeholder) => values.get(placeholder) ?? placeholder)}` : text;
}

/** A row's columns, each with its value. @type {(row: Element) => string[][]} */
function cellsOf(row) {
  const columns = row.parentElement?.querySelector(":scope > thead > tr")?.children ?? [];
  return all(":scope > tr:first-child > td", row).slice(1, -1).map((cell, at) => [columns[at + 1].textContent ?? "", cell.textContent ?? ""]);
}

/** @type {(element: HTMLElement) => Entry} */
function entryOf(element) {
  const facets = facetsOf(element.dataset.facets);
  const cells = () => cellsOf(element).map((cell) => cell.map(folded));
  const text = once(() => `${withRow(headingsOver(element), cells())} ${wordsOf(element)} ${facetWords(facets)}`);
  return { id: element.id, status: element.dataset.status ?? "", flaky: "flaky" in element.dataset, facets, text, element };
}

/** The `details` that opens a scenario or row. @type {(it: Element) => HTMLDetailsElement | null} */
const detailsOf = (it) =>
  it instanceof HTMLDetailsElement ? it : it instanceof HTMLTableSectionElement ? (it.querySelector("details") ?? listing.addDetails(it)) : null;

const entriesOnPage = all(".case, .without-rows").map(entryOf);

/**
 * How a page lists its scenarios. The first page of a split report, and a single file, replace parts of it.
 * @typedef {object} Listing
 * @property {(state: URLSearchParams) => Entry[]} entries those that the filters choose from
 * @property {(found: Entry[], isFiltered: boolean, query: string) => string} show shows only these, and gives a remark on their count
 * @property {(row: HTMLElement) => HTMLDetailsElement | null} addDetails gives a row the steps that the page left out
 * @property {(id: string, state: URLSearchParams) => boolean} turnTo goes to the page or view with an id, and says if `state` changed
 */
/** @type {Listing} */
const listing = {
  entries: () => entriesOnPage,
  show(found, isFiltered) {
    const FEW_ENOUGH_TO_OPEN = 3;
    /** @type {Set<Element>} */
    const kept = new Set();
    for (const { element } of found) for (let at = element; at && !kept.has(at); at = at.parentElement ?? undefined) kept.add(at);
    for (const element of all(".case, .group")) {
      element.hidden = isFiltered && !kept.has(element.closest(".without-rows") ?? element);
      const opens = element.matches(".group") || found.length <= FEW_ENOUGH_TO_OPEN;
      if (isFiltered && !element.hidden && opens) detailsOf(element)?.setAttribute("open", "");
    }
    return "";
  },
  addDetails: () => null,
  turnTo: () => false,
};
