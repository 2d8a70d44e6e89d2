"""HTTP as a polite guest: deadlines, pacing, robots rules, and a name for each failure."""
