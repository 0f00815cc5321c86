// Small services to the reader. Each page can be read without them.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  /** Paper is light in either theme, and printing does not wait for another picture to load. */
  function copyForPaper({ src, alt }) {
    return Object.assign(new Image(), { className: "on-paper", fetchPriority: "low", alt, src });
  }

  function figuresFollowTheTheme() {
    const follow = () => {
      const dark = document.body.dataset.mdColorScheme === "slate";
      for (const picture of all(".cell picture")) {
        picture.firstElementChild.media = dark ? "all" : "not all";
        if (dark && picture.matches(":only-child")) picture.after(copyForPaper(picture.lastElementChild));
      }
    };
    new MutationObserver(follow).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
    follow();
  }

  /** The theme unfolds everything for printing, so a hint has to know who opened it. */
  function hintsRememberBeingOpened() {
    for (const hint of all("details.hint")) {
      hint.firstElementChild.addEventListener("click", () => hint.classList.toggle("read", !hint.open));
    }
  }

  /** A place is a heading or cell, which all languages share, and a share of the way to the next. */
  function languagesKeepThePlace() {
    const landmarks = all("article :is(h1, h2, h3, .cell), .md-footer");
    const top = (index) =>
      landmarks[index].getBoundingClientRect().top - document.querySelector(".md-header").offsetHeight;

    for (const link of all(".language-switch")) {
      link.addEventListener("click", () => {
        const index = landmarks.slice(0, -1).findLastIndex((_, i) => top(i) <= 30);
        if (index < 0 || !scrollY) return void (link.hash = "");
        const share = top(index) / (top(index) - top(index + 1));
        link.hash = `at=${index},${share.toFixed(3)},${landmarks[index].id}`;
      });
    }

    const [, position, share, id] = location.hash.match(/^#at=(\d+),([-.\d]+),(.*)/) ?? [];
    // The glossary's terms are in another order, but keep their ids.
    const named = landmarks.findIndex((landmark) => id && landmark.id === id);
    const index = named < 0 ? Number(position) : named;
    if (landmarks[index + 1]) {
      history.replaceState(null, "", location.pathname + location.search);
      scrollBy(0, top(index) + share * (top(index + 1) - top(index)));
    }
  }

  /** A table too wide for the screen shows each row as a block, with its headings repeated. */
  function tablesFitTheScreen() {
    for (const table of all("article table").filter((table) => !table.closest(".output"))) {
      const headings = all("th", table).map((heading) => heading.textContent);
      for (const cell of all("td", table)) cell.dataset.heading = headings[cell.cellIndex] ?? "";
      const box = table.closest(".md-typeset__scrollwrap");
      if (!box) continue;
      const fit = () => {
        box.classList.remove("stacked");
        box.classList.toggle("stacked", box.scrollWidth > box.clientWidth);
      };
      addEventListener("resize", fit);
      fit();
    }
  }

  function keyboardsReachWhatScrolls() {
    for (const box of all(".md-typeset__scrollwrap, pre > code")) {
      if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    }
  }

  figuresFollowTheTheme();
  hintsRememberBeingOpened();
  document$.subscribe(() => {
    tablesFitTheScreen();
    keyboardsReachWhatScrolls();
    languagesKeepThePlace();
  });
})();
