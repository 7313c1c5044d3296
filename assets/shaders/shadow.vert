// Here the "eye" is the middle of the shadow map.

uniform vec3 origin;
uniform mat3 toShadow;

in vec3 position;
in vec4 row0;
in vec4 row1;
in vec4 row2;
out float cut;

void main() {
    vec4 local = vec4(position, 1.0);
    vec3 point = origin + vec3(dot(row0, local), dot(row1, local), dot(row2, local));
    cut = pastSection(point);
    gl_Position = vec4(toShadow * point, 1.0);
}
