"""Asking scholarly providers on demand: by words, by id or by title. Nothing here stores evidence."""
