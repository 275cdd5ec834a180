// A mesh in one colour, for shadow maps and masks.

#ifdef VERTEX
void main() { gl_Position = world_to_clip * vec4(placement() * vec4(position, 1), 1); }
#else
void main() { result = color; }
#endif
