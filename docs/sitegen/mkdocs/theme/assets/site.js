// Figures follow the theme, and whatever scrolls sideways can be reached by keyboard.
(() => {
  const followTheme = () => {
    const dark = document.body.dataset.mdColorScheme === "slate";
    for (const source of document.querySelectorAll(".cell picture source")) {
      source.media = dark ? "all" : "not all";
    }
    document.dispatchEvent(new Event("theme"));
  };
  new MutationObserver(followTheme).observe(document.body, {
    attributeFilter: ["data-md-color-scheme"],
  });
  followTheme();

  document$.subscribe(() => {
    for (const box of document.querySelectorAll(".md-typeset__scrollwrap, pre > code")) {
      if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    }
  });
})();
