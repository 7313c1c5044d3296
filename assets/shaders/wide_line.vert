// Moves a line's end sideways in the picture, to make one corner of a ribbon.

uniform vec3 origin;
uniform float lift;
uniform float opacity;
uniform float faded;
uniform float lineWidth; // in points
uniform vec2 pictureSize; // in pixels

in vec3 position;
in vec4 otherEndAndSide;
in uvec4 color;
out vec4 ink;
out float cut;

// An end behind the camera has no place in the picture, so it slides up to the near plane.
vec4 inFront(vec4 end, vec4 other) {
    float here = end.z + end.w;
    float there = other.z + other.w;
    return here < 0.0 && there > 0.0 ? mix(end, other, here / (here - there)) : end;
}

void main() {
    vec3 point = origin + position;
    ink = vec4(color) / 255.0;
    ink.a *= opacity * mix(1.0, distanceFade(point), faded);
    cut = pastSection(point);

    vec4 end = viewProjection * vec4(lifted(point, lift), 1.0);
    vec4 other = viewProjection * vec4(lifted(origin + otherEndAndSide.xyz, lift), 1.0);
    vec4 from = inFront(end, other);
    vec4 to = inFront(other, end);
    vec2 along = (to.xy / to.w - from.xy / from.w) * pictureSize;
    along /= max(length(along), 1e-6);
    vec2 sideways = vec2(-along.y, along.x) * otherEndAndSide.w;
    gl_Position = from + vec4(sideways * lineWidth * pixelsPerPoint / pictureSize * from.w, 0.0, 0.0);
}
