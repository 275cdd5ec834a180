"""One module a mesh format. Each has `read(data, path, progress) -> SourceScene`."""
