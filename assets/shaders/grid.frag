// Lengths are in cells of the finest grid.

uniform float cellsInRadius;
uniform vec2 place; // of the grid's centre, from the world's origin
uniform vec2 phase; // the same modulo 100, which stays exact far from the origin
uniform float fineStrength;
uniform vec3 axisColors[2];
uniform vec4 ink;
in vec2 spot;
out vec4 pixel;

// How much of a pixel the lines of one spacing cover. They fade before they crowd into a moire.
float lines(vec2 cell, vec2 cellsPerPoint, float spacing) {
    vec2 gap = spacing / cellsPerPoint;
    vec2 points = abs(fract(cell / spacing + 0.5) - 0.5) * gap;
    vec2 cover = clamp(1.0 - points, 0.0, 1.0) * clamp((gap - 3.0) / 12.0, 0.0, 1.0);
    return max(cover.x, cover.y);
}

void main() {
    vec2 offset = spot * cellsInRadius;
    vec2 cellsPerPoint = fwidth(offset) * pixelsPerPoint + 1e-9;
    vec2 cell = phase + offset;
    float cover = max(
        lines(cell, cellsPerPoint, 1.0) * 0.45 * fineStrength,
        max(lines(cell, cellsPerPoint, 10.0) * mix(0.45, 1.0, fineStrength), lines(cell, cellsPerPoint, 100.0)));
    vec4 color = vec4(ink.rgb, ink.a * cover);

    vec2 onAxis = clamp(1.2 - abs(place + offset) / cellsPerPoint, 0.0, 1.0);
    color = mix(color, vec4(axisColors[0], 0.55), onAxis.x);
    color = mix(color, vec4(axisColors[1], 0.55), onAxis.y);
    float fade = max(1.0 - dot(spot, spot), 0.0);
    pixel = vec4(color.rgb, color.a * fade * fade * fade);
}
