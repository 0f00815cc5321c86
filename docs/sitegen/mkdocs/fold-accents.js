// Goes in front of the theme's search worker, so that "pronostico" finds "pronóstico".
// Only the index and the query lose their accents; results show the text as it was written.
// The build defines STOP_WORDS, from the language's catalogue.
(() => {
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "");
  addEventListener("message", ({ data: message }) => {
    if (typeof message.data === "string") {
      // As prefixes, little words such as "de" would match nearly every page.
      const words = fold(message.data).split(/\s+/);
      const telling = words.filter((word) => !STOP_WORDS.includes(word.toLowerCase()));
      message.data = (telling.length ? telling : words).join(" ");
    } else {
      lunr.Pipeline.prototype.run = (tokens) => tokens.map((token) => token.update(fold));
    }
  });
})();
