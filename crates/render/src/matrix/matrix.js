// @ts-check
// Shows and hides rows and columns. The choice is kept in the URL, and the reader's place in the history's state.
(() => {
  const form = document.querySelector("form");
  if (!form) return;

  /** @typedef {{name: string, language: string, provider: string, superseded: boolean, passes: string[]}} Facts */
  /** @typedef {{top: number, frames: number[][], open: boolean[], link: number}} Place */

  /** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
  const all = (selector, root = document) => [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))];
  /** @type {(selector: string) => HTMLElement} */
  const one = (selector) => all(selector)[0];

  const controls = /** @type {(HTMLSelectElement | HTMLInputElement)[]} */ ([...form.elements].filter((it) => it.matches("[name]")));
  const names = new Set(controls.map((control) => control.name));
  const capabilityMenu = /** @type {HTMLDetailsElement} */ (one("#capabilities"));
  const folds = /** @type {HTMLDetailsElement[]} */ (all("section details"));
  /** @type {Record<string, string>} */
  const agreements = JSON.parse(form.dataset.agreements ?? "{}");
  const reports = all("#overview thead th").map((head) => ({
    id: head.dataset.report,
    page: head.querySelector("a")?.getAttribute("href") ?? "",
    .../** @type {Facts} */ (JSON.parse(head.dataset.facts ?? "{}")),
  }));
  const texts = new Map(
    all("tr[data-shows]").map((row) => {
      const file = row.parentElement?.querySelector(".feature small");
      return [row, `${row.firstElementChild?.textContent} ${file?.textContent}`.toLowerCase()];
    }),
  );

  /** The values that a filter has now. @type {(name: string) => string[]} */
  const chosen = (name) => new FormData(form).getAll(name).map(String).filter(Boolean);

  /** @type {(candidates: typeof reports, passing: typeof reports, tags: string[]) => void} */
  const sayWhoPasses = (candidates, passing, tags) => {
    one("#who-passes").hidden = !tags.length;
    const count = document.createElement("b");
    count.textContent = `${passing.length} of ${candidates.length} reports ${passing.length === 1 ? "passes" : "pass"}`;
    const links = passing.flatMap(({ name, page, superseded }, index) => {
      const link = Object.assign(document.createElement("a"), { href: page, textContent: name });
      return [index ? ", " : ": ", link, superseded ? " (superseded)" : ""];
    });
    one("#who-passes p").replaceChildren(count, ` ${new Intl.ListFormat("en").format(tags)}`, ...links);
  };

  /** @type {() => void} */
  const filterReports = () => {
    const [[language], [provider], [newest], [onlyPassing], tags] = ["language", "provider", "versions", "passing", "capability"].map(chosen);
    const candidates = reports.filter(
      (it) => (!language || it.language === language) && (!provider || it.provider === provider) && !(newest && it.superseded),
    );
    const passing = candidates.filter((report) => tags.every((tag) => report.passes.includes(tag)));
    sayWhoPasses(candidates, passing, tags);
    const shown = new Set((onlyPassing ? passing : candidates).map((report) => report.id));
    for (const table of all("table")) {
      const heads = all("thead th", table);
      const toggled = heads.flatMap((head, index) => (Boolean(head.hidden) === shown.has(head.dataset.report) ? [index + 1] : []));
      for (const row of toggled.length ? all("tr:not(.feature)", table) : []) {
        const cells = [...row.children];
        for (const index of toggled) cells[index].toggleAttribute("hidden");
      }
      const columns = heads.filter((head) => !head.hidden).length;
      table.classList.toggle("sideways", columns > Number(table.dataset.few));
      for (const filler of all(".feature td", table)) filler.setAttribute("colspan", String(columns));
    }
    for (const listing of all("#reports details")) listing.hidden = !shown.has(listing.dataset.report);
    one("#overview .frame").hidden = !shown.size;
  };

  /** @type {() => void} */
  const filterRows = () => {
    const [[show], [search = ""], tags] = ["show", "q", "capability"].map(chosen);
    const words = search.toLowerCase().split(/\s+/);
    /** @type {(row: HTMLElement) => boolean} */
    const hasTag = (row) => !tags.length || tags.some((tag) => ` ${row.dataset.tags} `.includes(` ${tag} `));
    for (const row of all("#overview tr[data-tags]")) row.hidden = !hasTag(row);
    for (const table of all(".results")) {
      const isShown = all("thead th", table).map((head) => !head.hidden);
      for (const row of all("tr[data-shows]", table)) {
        const answers = [...(row.dataset.shows ?? "")].filter((_, column) => isShown[column]);
        const counts = [..."pfs"].map((kind) => Math.min(2, answers.filter((answer) => answer === kind).length));
        const agrees = !show || agreements[counts.join("")] === show;
        row.hidden = !(answers.length && agrees && hasTag(row) && words.every((word) => texts.get(row)?.includes(word)));
      }
    }
    for (const group of all(".results tbody, #scenarios .frame, #extensions details")) {
      group.hidden = !group.querySelector("tr[data-shows]:not([hidden])");
    }
  };

  /** @type {() => void} */
  const apply = () => {
    filterReports();
    filterRows();
    const rows = all("#scenarios tr[data-shows]");
    const shown = rows.filter((row) => !row.hidden).length;
    one("#shown").textContent = `${shown} of ${rows.length} scenarios`;
    one("#nothing").hidden = shown > 0;
    one("#everyone-fails").hidden = chosen("show")[0] !== "everyone-fails" || shown === 0;
    one("#clear").hidden = [...names].every((name) => !chosen(name).length);
    for (const control of controls) control.classList.toggle("chosen", chosen(control.name).length > 0);
    const [tags, summary] = [chosen("capability"), one("#capabilities summary")];
    summary.textContent = tags.length > 1 ? `${tags.length} capabilities` : (tags[0] ?? "All capabilities");
    summary.classList.toggle("chosen", tags.length > 0);
    // The bar may have wrapped and the tables have moved, which `tables.js` must know.
    dispatchEvent(new Event("resize"));
  };

  /** Sets the controls from a query, and names what it asks for in vain. @type {(query: string) => void} */
  const choose = (query) => {
    const asked = new URLSearchParams(query);
    for (const control of controls) {
      if (control instanceof HTMLInputElement && control.type === "checkbox") {
        control.checked = asked.getAll(control.name).includes(control.value);
      } else {
        control.value = asked.get(control.name) ?? "";
        if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.selectedIndex = 0;
      }
    }
    const unknown = [...asked].filter(([name, value]) => names.has(name) && value && !chosen(name).includes(value));
    const list = new Intl.ListFormat("en").format(unknown.map(([name, value]) => `${name} “${value}”`));
    one("#unknown").textContent = `This link filters on ${list}, which this page does not offer, so that is not applied.`;
    one("#unknown").hidden = !unknown.length;
    apply();
  };

  /** @type {(link?: Element | null) => void} */
  const savePlace = (link = document.activeElement) => {
    /** @type {Place} */
    const place = {
      top: scrollY,
      frames: all(".frame").map((frame) => [frame.scrollLeft, frame.scrollTop]),
      open: folds.map((fold) => fold.open),
      link: all("a[href]").findIndex((it) => it === link),
    };
    history.replaceState(place, "");
  };

  /** Shows what this entry of the history showed. @type {() => void} */
  const restore = () => {
    choose(location.search);
    const place = /** @type {Place | null} */ (history.state);
    const filtersRows = chosen("show").length + chosen("q").length > 0;
    if (!place) return document.getElementById(location.hash.slice(1) || (filtersRows ? "scenarios" : ""))?.scrollIntoView();
    folds.forEach((fold, index) => (fold.open = Boolean(place.open[index])));
    all("a[href]")[place.link]?.focus({ preventScroll: true });
    all(".frame").forEach((frame, index) => frame.scrollTo(place.frames[index]?.[0] ?? 0, place.frames[index]?.[1] ?? 0));
    scrollTo(0, place.top);
  };

  /** The keystrokes of one search make one entry of the history. */
  let isTyping = false;

  /** @type {(control?: HTMLSelectElement | HTMLInputElement) => void} */
  const changeFilter = (control) => {
    savePlace();
    const url = new URL(location.href);
    for (const name of names) url.searchParams.delete(name);
    for (const name of control ? names : []) chosen(name).forEach((value) => url.searchParams.append(name, value));
    if (isTyping && control?.name === "q") history.replaceState(null, "", url);
    else history.pushState(null, "", url);
    isTyping = control?.name === "q";
    choose(url.search);
    // Bring what the control changed into sight.
    const effect = { show: "#scenarios", q: "#scenarios", capability: "#who-passes" }[control?.name ?? ""];
    const top = effect && getComputedStyle(form).position === "sticky" ? one(effect).getBoundingClientRect().top : 0;
    if (effect && (top > innerHeight / 2 || (top < 0 && effect === "#who-passes"))) one(effect).scrollIntoView();
    savePlace();
  };

  for (const control of controls) {
    control.addEventListener(control.name === "q" ? "input" : "change", () => changeFilter(control));
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  one("#clear").addEventListener("click", () => {
    changeFilter();
    controls[0].focus();
  });
  capabilityMenu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    capabilityMenu.open = false;
    one("#capabilities summary").focus();
  });
  for (const type of ["click", "focusin"]) {
    addEventListener(type, ({ target }) => {
      if (target instanceof Node && !capabilityMenu.contains(target)) capabilityMenu.open = false;
    });
  }

  let pendingSave = 0;
  const saveSoon = () => {
    clearTimeout(pendingSave);
    pendingSave = window.setTimeout(savePlace, 200);
  };
  for (const type of ["scroll", "toggle"]) addEventListener(type, saveSoon, { capture: true, passive: true });
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("a[href]");
    if (link) savePlace(link);
  });
  addEventListener("popstate", () => {
    isTyping = false;
    restore();
  });
  addEventListener("pageshow", ({ persisted }) => persisted && restore());
  // The browser would scroll before the filters have hidden their rows, and knows nothing of the tables' own scrolling.
  history.scrollRestoration = "manual";
  form.hidden = false;
  restore();
})();
