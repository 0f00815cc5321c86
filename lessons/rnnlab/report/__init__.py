"""A forecast for people to read: `text` for a terminal, `page` for a browser or a notebook."""
