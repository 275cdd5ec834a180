// The blurred shade, laid on the floor.

VARYING vec2 place;

#ifdef VERTEX
uniform mat4 floor_to_world;

void main() {
    gl_Position = at_the_back(world_to_clip * floor_to_world * vec4(position, 1));
    place = 0.5 + 0.5 * position.xy;
}
#else
uniform sampler2D image;
uniform float darkness;

void main() {
    vec2 shade = texture(image, place).rg;
    result = with_opacity(vec3(0.01, 0.015, 0.04), darkness * (0.55 * shade.r + 0.7 * shade.g));
}
#endif
