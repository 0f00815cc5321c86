// Goes in front of the theme's search worker, and sees its messages in both directions.
// The build defines STOP_WORDS, from the language's catalogue.
(() => {
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "");
  let separator;
  let asked = [];

  /** Plain words: punctuation in a pasted name would be read as the search engine's operators. */
  function wordsOf(text) {
    const words = fold(text).toLowerCase().split(separator).filter(Boolean);
    // As prefixes, little words such as "de" would match nearly every page.
    const telling = words.filter((word) => !STOP_WORDS.includes(word));
    return telling.length ? telling : words;
  }

  addEventListener("message", ({ data: message }) => {
    if (typeof message.data === "string") {
      asked = wordsOf(message.data);
      message.data = asked.join(" ");
    } else {
      separator = new RegExp(message.data.config.separator);
      // "pronostico" finds "pronóstico". Results still show the text as it was written.
      lunr.Pipeline.prototype.run = (tokens) => tokens.map((token) => token.update(fold));
    }
  });

  /** Above 0 for a glossary term with every word asked for; the less else it has, the higher. */
  function closeness({ location, title, text }) {
    const term = wordsOf(title.replace(/<.*?>/g, ""));
    const defines = asked.every((word) => term.some((its) => its.startsWith(word)));
    const isTerm = location.startsWith("glossary/#") && text; // A topic's heading has no text.
    return isTerm && defines ? 1 + 1 / term.join().length : 0;
  }

  const send = postMessage;
  self.postMessage = (message) => {
    const pages = message.data?.items ?? [];
    const best = pages[0]?.[0].score;
    for (const sections of pages) {
      for (const section of sections) section.score = best * closeness(section) || section.score;
      sections.sort((a, b) => b.score - a.score);
    }
    pages.sort((a, b) => b[0].score - a[0].score);
    send(message);
  };
})();
