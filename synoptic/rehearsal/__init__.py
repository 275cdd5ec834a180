"""One agent trying one object on an open floor, and recordings of that."""
