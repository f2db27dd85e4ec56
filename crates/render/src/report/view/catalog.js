// @ts-check
// The first page of a split report lists what a search finds in all the parts.
/* global all, byId, facetsOf, facetWords, folded, listing, make, once, withRow */
/**
 * `lists` hold places in `texts`. A case is its id and the place in `texts` of its name; the places in `lists` of its part,
 * look, facets and feature, of its row's columns, and of all else that it says; and the places in `texts` of its row's values.
 * @typedef {{texts: string[], lists: number[][], cases: [string, number, number, number, number, ...number[]][]}} Catalog
 */

const RESULTS_LISTED = 200;

/** @type {() => (Entry & {page: string, link: (query: string) => HTMLElement})[]} */
function readCatalog() {
  /** @type {Catalog} */
  const { texts, lists, cases } = JSON.parse(byId("catalog").textContent ?? "");
  const pages = all(".pager a").slice(1).map((link) => link.getAttribute("href"));
  const lower = texts.map(folded);
  return cases.map(([id, nameAt, factsAt, columnsAt, othersAt, ...values]) => {
    const [[part, look, facets, feature], name, columns] = [lists[factsAt].map((at) => texts[at]), texts[nameAt], lists[columnsAt]];
    const [status, tone, sign, word, flaky] = look.split("|");
    const page = pages[Number(part)] ?? "";
    /** @type {(from: string[]) => string[][]} */
    const cells = (from) => columns.map((column, at) => [from[column], from[values[at]]]);
    /** @type {(query: string) => HTMLElement} */
    const link = (query) => make("li", {},
      make("span", { className: `pill ${tone}` }, `${sign} ${word}`), " ",
      make("a", { href: `${page}${query}#${id}` }, `${feature} › ${name}`), " ",
      make("code", { className: "soft" }, cells(texts).map((cell) => cell.join("=").slice(0, 80)).join(" ")),
      ...[...facets.matchAll(/^(?:env|is):(.*)/gm)].flatMap(([, fact]) => [" ", make("bdi", { className: "tag environment" }, fact)]));
    const words = () => [lists[factsAt][3], nameAt, ...columns, ...values, ...lists[othersAt]].map((at) => lower[at]).join(" ");
    const text = once(() => `${withRow(words(), cells(lower))} ${word} ${facetWords(facetsOf(facets))}`);
    return { id, status, flaky: flaky === "true", facets: facetsOf(facets), text, page, link };
  });
}

const catalog = new Map(readCatalog().map((entry) => [entry.id, entry]));
listing.entries = () => [...catalog.values()];
/** @type {Listing["show"]} */
listing.show = (found, isFiltered, query) => {
  byId("contents").hidden = isFiltered;
  byId("results").hidden = !isFiltered || !found.length;
  byId("results").replaceChildren(...found.slice(0, isFiltered ? RESULTS_LISTED : 0).map(({ id }) => catalog.get(id)?.link(query) ?? ""));
  return found.length > RESULTS_LISTED ? `; the first ${RESULTS_LISTED} are listed` : "";
};
/** @type {Listing["turnTo"]} */
listing.turnTo = (id) => {
  if (catalog.has(id)) location.replace(`${catalog.get(id)?.page}${location.search}#${id}`);
  return false;
};
