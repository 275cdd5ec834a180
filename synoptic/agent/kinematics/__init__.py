"""Joint angles to positions and back. The same code poses one body or thousands at once."""
