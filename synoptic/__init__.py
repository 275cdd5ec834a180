"""Teach 3D objects how they are used."""
