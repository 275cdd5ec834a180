"""The world: placed objects, who holds what, and the running of actions."""
