// A tool's triangles.

VARYING vec3 point;

#ifdef VERTEX
void main() {
    point = position;
    gl_Position = lifted(position);
}
#else
void main() {
    float shade = 1.0;
#ifdef LIT
    vec3 n = flat_normal(point);
    shade = 0.58 + 0.3 * max(dot(n, to_fill), 0.0) + 0.2 * max(dot(n, to_light), 0.0);
#endif
    result = with_opacity(color.rgb * shade, color.a);
}
#endif
