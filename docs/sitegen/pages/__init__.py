"""Stage 3: join sources and results into Markdown pages, and the files beside them."""
