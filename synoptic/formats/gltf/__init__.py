"""glTF 2: reading and building files, and the parts of an object as nodes."""
