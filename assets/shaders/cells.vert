// For the faces of voxels, which are merged but should still be countable.

uniform vec3 origin;
uniform float lift;
uniform float opacity;
uniform mat3 toCells;

in vec3 position;
in uvec4 color;
out vec4 ink;
out vec3 cell;
out float cut;

void main() {
    vec3 point = origin + position;
    ink = vec4(color) / 255.0;
    // Darker with distance, or faces that look the same way would run together.
    ink *= vec4(vec3(mix(1.05, 0.55, smoothstep(-0.5, 0.9, pastPivot(point)))), opacity);
    cell = toCells * position;
    cut = pastSection(point);
    gl_Position = viewProjection * vec4(lifted(point, lift), 1.0);
}
