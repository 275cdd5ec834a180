"""Routes over the floor, and the footsteps that carry a body along them."""
