"""The state graph, the step list and their inspector."""
