"""Judging objects and the motion that they lead to."""
