"""Choosing grips, standing places, postures and paths. Nothing here moves the body."""
