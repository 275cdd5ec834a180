"""Viewport tools: plain classes that take pointers and make edits, with no Qt."""
