// A painted surface. Its pattern is laid along whichever axis it faces most, at rest.

VARYING vec3 at_rest;
VARYING vec3 point;

#ifdef VERTEX
void main() {
    at_rest = position;
    point = placement() * vec4(position, 1);
    gl_Position = lifted(point);
}
#else
uniform float period_m;
uniform float boost;

void main() {
#ifdef SOLID
    vec3 n = flat_normal(point);
    float shade = 0.68 + 0.24 * max(dot(n, to_fill), 0.0) + 0.18 * max(dot(n, to_light), 0.0);
    result = with_opacity(color.rgb * shade, 0.76 + boost);
#else
    vec3 n = abs(flat_normal(at_rest)) * vec3(1.0, 1.02, 1.04);  // no ties at 45 degrees
    vec3 cells = at_rest / period_m;
    vec2 at = n.z > max(n.x, n.y) ? cells.xy : n.y > n.x ? cells.xz : cells.yz;
#ifdef DOTS
    float inside = 0.25 - length(fract(at) - 0.5);
    float blur = 0.7 * length(fwidth(at));
#else
    float inside = 0.17 - abs(fract(0.75 * (at.x - at.y)) - 0.5);
    float blur = 0.75 * fwidth(at.x - at.y);
#endif
    float ink = mix(clamp(0.5 + inside / blur, 0.0, 1.0), 0.3, smoothstep(0.3, 0.7, blur));
    result = with_opacity(color.rgb * mix(1.0, 0.9, ink), mix(0.22 + boost, 0.92, ink));
#endif
}
#endif
