// Goes in front of the theme's search worker, so that "pronostico" finds "pronóstico".
// Only the index and the query lose their accents; results show the text as it was written.
(() => {
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "");
  addEventListener("message", ({ data: message }) => {
    if (typeof message.data === "string") {
      message.data = fold(message.data);
    } else {
      lunr.Pipeline.prototype.run = (tokens) => tokens.map((token) => token.update(fold));
    }
  });
})();
