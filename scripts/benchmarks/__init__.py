"""One module a benchmark, each with a rows() function."""
