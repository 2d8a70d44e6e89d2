"""What people and programs read: briefings, single documents, query results, status and exports."""

CARDS = 10
"""The length of a briefing, unless another is asked for."""

RECHECKS = 100
"""How many works one scheduled re-check looks up."""
