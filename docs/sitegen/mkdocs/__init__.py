"""Stage 4: all that knows MkDocs or Material for MkDocs. Start at `hooks`."""
