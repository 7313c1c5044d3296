uniform vec3 center;
uniform vec3 sides[2];
in vec2 corner;
out vec2 spot;

void main() {
    spot = corner;
    // Pushed back, so that a floor laid at height 0 covers it.
    vec3 point = lifted(center + sides[0] * corner.x + sides[1] * corner.y, -0.003);
    gl_Position = viewProjection * vec4(point, 1.0);
}
