"""MkDocs hooks: run the notebooks, cache them, turn them into pages."""
