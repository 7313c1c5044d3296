// Put before every shader. Positions are in metres from the eye, along the world's axes.

uniform mat4 viewProjection;
uniform vec3 forward;
uniform float orthographic; // 1 or 0
uniform float pivotDepth;
uniform float pivotDistance;
uniform float pixelsPerPoint;
uniform vec4 section; // a plane, positive on the side that is cut away

uniform float beyondSection; // how much of an overlay is left on that side

float pastSection(vec3 point) {
    return dot(section, vec4(point, 1.0));
}

vec3 towardEye(vec3 point) {
    return orthographic > 0.5 ? -forward : -normalize(point);
}

// Draws a point nearer by a share of its distance, without moving it in the picture.
vec3 lifted(vec3 point, float share) {
    return point - share * (orthographic > 0.5 ? forward * pivotDistance : point);
}

// 0 as deep as the pivot, and 1 twice as far from the camera.
float pastPivot(vec3 point) {
    return (dot(point, forward) - pivotDepth) / pivotDistance;
}

// The share of a faded line that is left at a point.
float distanceFade(vec3 point) {
    return mix(1.0, 0.15, smoothstep(-0.35, 0.8, pastPivot(point)));
}

