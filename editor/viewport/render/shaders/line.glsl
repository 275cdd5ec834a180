// A segment spread into a ribbon on the screen, with soft edges.

uniform float width_px;
VARYING vec2 across;  // pixels from the middle, times w, and w: divided, it is linear on screen

#ifdef VERTEX
vec4 before_near_plane(vec4 end, vec4 far_end) {
    float here = end.z + end.w, there = far_end.z + far_end.w;
    return here < 0.0 && there > 0.0 ? mix(end, far_end, here / (here - there)) : end;
}

void main() {
    vec4 a = lifted(placement() * vec4(position, 1)), b = lifted(placement() * vec4(other, 1));
    vec4 start = before_near_plane(a, b), stop = before_near_plane(b, a);
    vec2 along = (stop.xy / stop.w - start.xy / start.w) * size_px;
    along = length(along) > 1e-6 ? normalize(along) : vec2(1, 0);

    bool at_stop = (gl_VertexID & 2) != 0;
    float side_px = (0.5 * width_px + 0.75) * ((gl_VertexID & 1) == 0 ? -1.0 : 1.0);
    // Solid lines overlap at their ends to close the corners; faint ones would show the overlap.
    float cap_px = (color.a > 0.95 ? 0.3 * width_px : 0.0) * (at_stop ? 1.0 : -1.0);
    gl_Position = at_stop ? stop : start;
    vec2 offset_px = vec2(-along.y, along.x) * side_px + along * cap_px;
    gl_Position.xy += 2.0 * offset_px / size_px * gl_Position.w;
    across = vec2(side_px, 1) * gl_Position.w;
}
#else
void main() {
    float inside_px = 0.5 * width_px - abs(across.x / across.y);
    result = with_opacity(color.rgb, color.a * clamp(0.5 + inside_px * pixel_ratio, 0.0, 1.0));
}
#endif
