"""The humanoid: its body, and the motion with which it performs basic actions."""
