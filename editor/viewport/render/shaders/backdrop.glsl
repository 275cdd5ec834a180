// A pool of light on an endless floor, which fades into the sky.

VARYING vec3 on_plane;  // homogeneous; z is negative above the horizon
VARYING vec3 distant;

#ifdef VERTEX
uniform mat3 clip_to_plane;
uniform vec3 sky;
uniform vec3 horizon;

void main() {
    gl_Position = at_the_back(vec4(position, 1));
    on_plane = clip_to_plane * vec3(position.xy, 1);
    distant = mix(horizon, sky, 0.5 + 0.5 * position.y);
}
#else
uniform vec2 focus;
uniform float pool_m;
uniform float cell_m;
uniform float fine_strength;
uniform float grid_shown;
uniform vec3 ground;
uniform vec4 grid;
uniform vec4 across_color;
uniform vec4 along_color;

// Lines fade out before they come close enough together to shimmer.
float grid_lines(vec2 at, vec2 px_per_m, float cell) {
    vec2 away_px = abs(fract(at / cell + 0.5) - 0.5) * cell * px_per_m;
    vec2 ink = clamp(0.5 + 0.5 * pixel_ratio - away_px, 0.0, 1.0);
    ink *= clamp(cell * px_per_m / (9.0 * pixel_ratio) - 0.3, 0.0, 1.0);
    return max(ink.x, ink.y);
}

void main() {
    vec2 at = on_plane.xy / max(on_plane.z, 1e-12);
    vec2 dx = dFdx(at), dy = dFdy(at);
    vec2 px_per_m = inversesqrt(dx * dx + dy * dy + 1e-24);
    vec2 offset = (at - focus) / pool_m;
    float pool = 1.0 / (1.0 + dot(offset, offset));
    pool *= pool;

    float ink = max(0.45 * fine_strength * grid_lines(at, px_per_m, cell_m),
                    grid_lines(at, px_per_m, 10.0 * cell_m));
    vec2 axis = 0.55 * clamp(0.5 + 0.7 * pixel_ratio - abs(at) * px_per_m, 0.0, 1.0);
    vec3 rgb = mix(ground, grid.rgb, grid.a * ink * grid_shown);
    rgb = mix(rgb, across_color.rgb, axis.y * grid_shown);
    rgb = mix(rgb, along_color.rgb, axis.x * grid_shown);
    // Noise of one level hides the bands in so gentle a gradient.
    float noise = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.00584)))) - 0.5;
    result = vec4((on_plane.z > 1e-12 ? mix(distant, rgb, pool) : distant) + noise / 255.0, 1);
}
#endif
