"""Playing and debugging actions."""
