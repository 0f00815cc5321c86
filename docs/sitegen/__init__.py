"""Builds the site. `staging` takes the sources through `translation`, `execution` and `pages`.

`mkdocs` hands the pages to MkDocs, and is the only part that knows it or its theme.
"""
