uniform vec3 origin;
uniform float lift;
uniform float opacity;
uniform float faded;

in vec3 position;
in uvec4 color;
out vec4 ink;
out float cut;

void main() {
    vec3 point = origin + position;
    ink = vec4(color) / 255.0;
    ink.a *= opacity * mix(1.0, distanceFade(point), faded);
    cut = pastSection(point);
    gl_Position = viewProjection * vec4(lifted(point, lift), 1.0);
}
