// @ts-check
// Shows and hides rows and columns, and keeps the choice in the URL. Every result is already in the page.
(() => {
  const form = document.querySelector("form");
  if (!form) return;

  /** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
  const all = (selector, root = document) => [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))];
  /** @type {(selector: string) => HTMLElement} */
  const one = (selector) => all(selector)[0];
  /** @type {(words: string | undefined, word: string) => boolean} */
  const has = (words, word) => ` ${words} `.includes(` ${word} `);

  const controls = /** @type {(HTMLSelectElement | HTMLInputElement)[]} */ (all("select, input", form));
  const [language, provider, capability, show] = /** @type {HTMLSelectElement[]} */ (controls);
  const search = controls[4];
  const scenarios = all("tr[data-shows]").map((row) => {
    const feature = row.parentElement?.firstElementChild;
    const text = `${row.firstElementChild?.textContent} ${feature?.querySelector("small")?.textContent}`;
    return { row, text: text.toLowerCase() };
  });

  /** @type {(report: HTMLElement) => boolean} */
  const isChosen = (report) =>
    [0, Number(report.dataset.language)].includes(language.selectedIndex) &&
    [0, Number(report.dataset.provider)].includes(provider.selectedIndex);

  /** @type {(row: HTMLElement) => boolean} */
  const hasCapability = (row) => !capability.value || has(row.dataset.tags, capability.value);

  /** @type {() => void} */
  const filterReports = () => {
    for (const table of all("table")) {
      const heads = all("thead th", table);
      const toggled = heads.flatMap((head, index) => (Boolean(head.hidden) === isChosen(head) ? [index + 1] : []));
      for (const row of toggled.length ? all("tr:not(.feature)", table) : []) {
        const cells = [...row.children];
        for (const index of toggled) cells[index].toggleAttribute("hidden");
      }
      for (const filler of all(".feature td", table)) {
        filler.setAttribute("colspan", String(heads.filter(isChosen).length));
      }
    }
    for (const report of all("#reports details")) report.hidden = !isChosen(report);
  };

  /** @type {() => void} */
  const filterRows = () => {
    for (const row of all("#overview tr[data-tags]")) row.hidden = !hasCapability(row);
    const words = search.value.toLowerCase().split(/\s+/);
    const agreement = `${show.value}:${language.selectedIndex}:${provider.selectedIndex}`;
    for (const { row, text } of scenarios) {
      const agrees = !show.value || has(row.dataset.shows, agreement);
      row.hidden = !(agrees && hasCapability(row) && words.every((word) => text.includes(word)));
    }
    /** @type {(group: HTMLElement) => boolean} */
    const hasRows = (group) => group.querySelector("tr[data-shows]:not([hidden])") !== null;
    for (const feature of all(".results tbody")) feature.hidden = !hasRows(feature);
    for (const table of all("#scenarios .frame, #extensions details")) {
      table.hidden = !hasRows(table) || !all("thead th", table).some(isChosen);
    }
  };

  /** @type {() => void} */
  const apply = () => {
    filterReports();
    filterRows();
    const rows = all("#scenarios tr[data-shows]");
    const shown = one("#scenarios .frame").hidden ? 0 : rows.filter((row) => !row.hidden).length;
    one("#shown").textContent = `${shown} of ${rows.length} scenarios`;
    one("#nothing").hidden = shown > 0;
    one("#everyone-fails").hidden = show.value !== "everyone-fails" || shown === 0;
    one("#clear").hidden = controls.every((control) => !control.value);
    for (const control of controls) control.classList.toggle("chosen", control.value !== "");
  };

  /** @type {() => void} */
  const remember = () => {
    const url = new URL(location.href);
    for (const { name, value } of controls) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    history.replaceState(null, "", url);
  };

  /** @type {(query: string) => void} */
  const choose = (query) => {
    const chosen = new URLSearchParams(query);
    for (const control of controls) {
      control.value = chosen.get(control.name) ?? "";
      // A link may name a choice that this site no longer has.
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.selectedIndex = 0;
    }
    apply();
  };

  for (const control of controls) {
    control.addEventListener(control === search ? "input" : "change", () => {
      apply();
      // These two change nothing in the overview, so their effect would be out of sight.
      const isOutOfSight = one("#scenarios").getBoundingClientRect().top > innerHeight / 2;
      if ([show, search].includes(control) && isOutOfSight && getComputedStyle(form).position === "sticky") {
        one("#scenarios").scrollIntoView();
      }
      remember();
    });
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  one("#clear").addEventListener("click", () => {
    choose("");
    remember();
    language.focus();
  });
  form.hidden = false;
  choose(location.search);
})();
