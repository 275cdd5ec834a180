// Comes before every program.

uniform mat4 world_to_clip;
uniform vec4 eye;  // a point or, in an orthographic view, the direction toward it with w = 0
uniform vec2 size_px;
uniform float pixel_ratio;
uniform float pixel_angle;  // metres a pixel where clip w is one
uniform vec3 to_light;
uniform vec3 to_fill;
uniform vec4 color;

vec3 toward_eye(vec3 point) { return normalize(eye.xyz - point * eye.w); }

#ifdef VERTEX
#define VARYING out
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 tint;
layout(location = 4) in vec4 bones;
layout(location = 5) in vec4 weights;
layout(location = 6) in vec3 other;

#ifdef SKINNED
uniform mat3x4 deformations[56];  // the top three rows of each
mat4x3 placement() {
    ivec4 bone = ivec4(bones);
    return transpose(deformations[bone.x] * weights.x + deformations[bone.y] * weights.y
                     + deformations[bone.z] * weights.z + deformations[bone.w] * weights.w);
}
#else
uniform mat4 to_world;
mat4x3 placement() { return mat4x3(to_world); }
#endif

vec4 at_the_back(vec4 clip) { return vec4(clip.xy, 0.9999998 * clip.w, clip.w); }

// Moved along the line of sight: on the same pixel, but in front of what it lies on.
uniform float lift_px;
uniform float lift_m;
vec4 lifted(vec3 point) {
    float metres = lift_m + lift_px * pixel_angle * abs((world_to_clip * vec4(point, 1)).w);
    return world_to_clip * vec4(point + toward_eye(point) * metres, 1);
}
#else
#define VARYING in
out vec4 result;

// The face's own normal, on the side that is seen.
vec3 flat_normal(vec3 point) { return normalize(cross(normalize(dFdx(point)), normalize(dFdy(point)))); }
vec4 with_opacity(vec3 rgb, float opacity) { return vec4(rgb * opacity, opacity); }
#endif
