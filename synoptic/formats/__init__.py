"""The native file, mesh readers and exporters: one module a format."""
