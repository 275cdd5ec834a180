// One direction of the blur of the floor's shade. Red is the key light's, green the dome's.

VARYING vec2 place;
VARYING vec3 in_shadow_map;
flat VARYING vec3 shadow_stride;
uniform vec2 stride;

#ifdef VERTEX
uniform mat4 world_to_shadow;
uniform mat4 floor_to_world;

void main() {
    gl_Position = vec4(position, 1);
    place = 0.5 + 0.5 * position.xy;
    mat4 floor_to_shadow = world_to_shadow * floor_to_world;
    in_shadow_map = (floor_to_shadow * vec4(position, 1)).xyz;
    shadow_stride = (floor_to_shadow * vec4(2.0 * stride, 0, 0)).xyz;
}
#else
uniform sampler2D image;
uniform sampler2D contact_map;
uniform sampler2DShadow shadow_map;

vec2 shade(float steps) {
#ifdef FROM_MAPS
    vec3 at = in_shadow_map + steps * shadow_stride;
    float nearness = 1.0 - texture(contact_map, place + steps * stride).r;
    return vec2(1.0 - texture(shadow_map, vec3(at.xy, min(at.z, 0.999))), nearness * nearness);
#else
    return texture(image, place + steps * stride).rg;
#endif
}

void main() {
    vec2 sum = 0.24 * shade(0.0) + 0.21 * (shade(-1.4) + shade(1.4))
               + 0.12 * (shade(-2.9) + shade(2.9)) + 0.05 * (shade(-4.5) + shade(4.5));
    result = vec4(sum, 0, 1);
}
#endif
