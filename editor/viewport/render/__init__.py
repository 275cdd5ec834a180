"""Drawing with OpenGL 3.3. Everything here needs its context to be current."""
