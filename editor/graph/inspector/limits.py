"""The ranges of numbers that several of the forms ask for."""

HEADCOUNTS = (1, 1000)
PRIORITIES = (-1000, 1000)
