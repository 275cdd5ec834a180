"""What is in the way: distances to objects in space and on the floor."""
