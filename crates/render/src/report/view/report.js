// @ts-check
// Runs the filters, keeps them in the address, and follows links.
/* global all, byId, detailsOf, folded, listing, parseQuery, readersPlace */
const FACETS = { tag: "", category: "@category:", service: "service:", env: "env:", owner: "owner:", trend: "trend:" };
const FILTERS = ["q", "status", "flaky", "quarantined", ...Object.keys(FACETS)];
const TAGS = all("#filters :is([name=tag], [name=category]) option").map((option) =>
  folded((option.closest("[name=tag]") ? "" : FACETS.category) + option.getAttribute("value")));
let state = new URLSearchParams(location.search);
const queryString = () => (String(state) ? `?${state}` : "");
/** @type {(name: string) => string[]} */
const listed = (name) => state.get(name)?.split(",").filter(Boolean) ?? [];

/** Shows the filters in their controls, and passes them on to the report's other pages. @type {(problem: string) => void} */
function showFilters(problem) {
  for (const control of /** @type {HTMLInputElement[]} */ (all("#filters [name]"))) {
    if (control.matches("button")) control.ariaPressed = String(listed(control.name).includes(control.value));
    else if (control.value !== (state.get(control.name) ?? "")) control.value = state.get(control.name) ?? "";
  }
  Object.assign(byId("query-problem"), { hidden: !problem, textContent: problem });
  byId("search").ariaInvalid = String(Boolean(problem));
  for (const link of all(".pager a, #found a, .top nav a:not(.home, [href^='#'])")) {
    link.setAttribute("href", link.getAttribute("href")?.split("?")[0] + queryString());
  }
}

/** @type {(found: number, total: number, remark: string) => void} */
function showNotice(found, total, remark) {
  /** @type {Record<string, string>} */
  const labels = { q: "search", env: "environment" };
  const inWords = FILTERS.filter((name) => state.get(name)).map((name) =>
    ["flaky", "quarantined"].includes(name) ? name : `${labels[name] ?? name} “${state.get(name)?.slice(0, 60)}”`);
  const [some, whole, others] = [found, total, total - found].map((count) => count.toLocaleString("en"));
  byId("found").hidden = !inWords.length;
  byId("filtered-by").textContent = `Filtered by ${inWords.join(", ")}.`;
  all("#found [role=status]")[0].textContent = `${some} of ${whole} scenarios match${remark}.`;
  byId("hidden-count").textContent = `${others} ${total - found === 1 ? "is" : "are"} hidden${all("#found a").length ? " on this page" : ""}.`;
}

function showCountsOfEnvironment() {
  for (const counts of all("[data-counts-of]")) counts.hidden = folded(counts.dataset.countsOf) !== folded(state.get("env"));
}

function apply() {
  const entries = listing.entries(state);
  const isFiltered = FILTERS.some((name) => state.get(name));
  const { matches, problem } = parseQuery(state.get("q") ?? "", TAGS);
  const facets = Object.entries(FACETS).filter(([name]) => state.get(name)).map(([name, prefix]) => (prefix + state.get(name)).toLowerCase());
  const chips = [...listed("status"), ...["flaky", "quarantined"].filter((name) => state.get(name))];
  const isChosen = parseQuery(chips.map((it) => `$${it}`).join("||"), TAGS).matches;
  const found = entries.filter((entry) =>
    isChosen(entry) && facets.every((facet) => entry.facets.includes(facet) || entry.facets.includes(`@${facet}`)) && matches(entry));

  showFilters(problem);
  showCountsOfEnvironment();
  const [scenariosFound, scenarios] = [found, entries].map((list) => list.filter((entry) => entry.status).length);
  const outlines = found.length - scenariosFound;
  const remark = outlines ? `, and ${outlines} ${outlines === 1 ? "outline" : "outlines"} with no rows` : "";
  showNotice(scenariosFound, scenarios, remark + listing.show(found, isFiltered, queryString()));
}

/** @type {(name: string, value: string) => void} */
function filter(name, value) {
  if (value) state.set(name, value);
  else state.delete(name);
  remember("");
  apply();
}

/** @type {(hash: string) => void} */
function remember(hash) {
  const url = new URL(location.href);
  [url.search, url.hash] = [String(state), hash];
  // A sandboxed frame may forbid it, and the filters must still work there.
  try { history.replaceState(null, "", url); } catch { /* The address stays as it is. */ }
}

/** @type {(hash: string) => void} */
function clear(hash) {
  for (const name of FILTERS) state.delete(name);
  remember(hash);
  apply();
}

/** Opens all that encloses it. @type {(target: Element) => void} */
function unfold(target) {
  for (let at = /** @type {Element | null} */ (target); at; at = at.parentElement) detailsOf(at)?.setAttribute("open", "");
}

function followHash() {
  const id = location.hash.slice(1);
  if (listing.turnTo(id, state)) {
    remember(id);
    apply();
  }
  const target = byId(id);
  if (!target) return;
  if (target.closest(".case[hidden], .group[hidden]")) clear(id);
  unfold(target);
  target.scrollIntoView();
}

/** Shows what the address says, at the place where the reader left it. */
function followAddress() {
  state = new URLSearchParams(location.search);
  apply();
  if (!readersPlace.restore()) followHash();
}

byId("filters").addEventListener("input", ({ target }) => {
  const { name, value } = /** @type {HTMLInputElement} */ (target);
  filter(name, value);
});
byId("filters").addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && filter(target.name, target.value));
for (const chip of /** @type {HTMLButtonElement[]} */ (all(".chip"))) {
  chip.onclick = () => {
    const others = listed(chip.name).filter((value) => value !== chip.value);
    filter(chip.name, (chip.ariaPressed === "true" ? others : [...others, chip.value]).join(","));
  };
}
byId("clear").onclick = () => (clear(""), byId("search").focus());
byId("expand")?.addEventListener("click", () => {
  const opens = byId("expand").textContent === "Expand all";
  for (const element of all(opens ? ".case, .group, .background" : ".case, .background")) detailsOf(element)?.toggleAttribute("open", opens);
  byId("expand").textContent = opens ? "Collapse all" : "Expand all";
});
document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (!target.closest("#search-help")) byId("search-help").removeAttribute("open");
  const [link, row] = [target.closest("a")?.getAttribute("href"), target.closest("tbody.case > tr:first-child")];
  if (link && target.closest("svg")) {
    // An arrow opens its call without adding to the history.
    event.preventDefault();
    const call = byId(link.slice(1)).closest("details");
    for (const other of all(":scope > details", call?.parentElement ?? document)) other.toggleAttribute("open", other === call);
    call?.querySelector("summary")?.focus({ preventScroll: true });
    call?.scrollIntoView({ block: "nearest" });
  } else if (link && link === location.hash) {
    event.preventDefault();
    followHash();
  } else if (row && !target.closest("a, summary") && getSelection()?.isCollapsed) detailsOf(row.parentElement ?? row)?.toggleAttribute("open");
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") byId("search-help").removeAttribute("open");
  if (event.key !== "/" || /** @type {Element} */ (event.target).matches("input, select")) return;
  event.preventDefault();
  byId("search").focus();
});
// A link to a fragment fires this too.
addEventListener("popstate", followAddress);
addEventListener("beforeprint", () => all("img").forEach((image) => image.removeAttribute("loading")));

document.documentElement.classList.add("scripted");
byId("filters").hidden = !listing.entries(state).length;
// The bar of filters stays at the top, and may have several rows.
document.documentElement.style.setProperty("--bar", `${byId("filters").offsetHeight + 16}px`);
followAddress();
