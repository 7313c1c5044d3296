in vec4 ink;
in vec3 cell;
in float cut;
out vec4 pixel;

const vec3 CUT_FACE = vec3(0.33, 0.16, 0.14);

void main() {
    vec3 perPoint = fwidth(cell) * pixelsPerPoint + 1e-7;
    float densest = max(perPoint.x, max(perPoint.y, perPoint.z));
    // One coordinate is the same all over a face, and must draw no line.
    vec3 cover = clamp(1.0 - abs(cell - round(cell)) / perPoint, 0.0, 1.0) * step(0.01 * densest, perPoint);
    float line = max(cover.x, max(cover.y, cover.z)) * clamp(1.3 - 3.5 * densest, 0.0, 1.0);
    if (cut > 0.0) {
        discard;
    }
    pixel = vec4(gl_FrontFacing ? ink.rgb * (1.0 - 0.28 * line) : CUT_FACE, ink.a);
}
