// Inks the pixels just outside the mask. Red is what is selected, green what is bound.

VARYING vec2 place;

#ifdef VERTEX
uniform vec4 region;

void main() {
    gl_Position = vec4(mix(region.xy, region.zw, 0.5 + 0.5 * position.xy), 0, 1);
    place = 0.5 + 0.5 * gl_Position.xy;
}
#else
uniform sampler2D image;
uniform vec2 reach;
uniform vec4 selected;
uniform vec4 bound;

vec2 both_ways(float x, float y) {
    vec2 offset = vec2(x, y) * reach;
    return texture(image, place + offset).rg + texture(image, place - offset).rg;
}

void main() {
    vec2 here = texture(image, place).rg;
    vec2 around = both_ways(0.92, 0.38) + both_ways(0.38, 0.92)
                  + both_ways(-0.38, 0.92) + both_ways(-0.92, 0.38);
    // Both sides of the line follow the blurred mask, which smooths its stairs.
    vec2 cover = (around + 2.0 * here) / 10.0;
    vec2 ink = smoothstep(0.0, 0.2, cover) * (1.0 - smoothstep(0.45, 0.8, cover));
    ink = max(ink, here * vec2(0.05, 0.16));
    result = with_opacity(selected.rgb, ink.r) + (1.0 - ink.r) * with_opacity(bound.rgb, ink.g);
}
#endif
