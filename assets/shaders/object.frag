uniform vec4 selection;
uniform float edgeStrength;
uniform float shadowStrength;
uniform float dimming;
uniform float edgeBrightness; // of an outline, beside its face
uniform vec2 opacity; // of faces, then of their outlines
uniform highp sampler2DShadow shadowMap; // OpenGL ES, eframe's second choice, needs the precision

in vec3 sunlit;
in vec3 shadowed;
in vec3 inShadowMap;
in vec3 fromEdges;
in float cut;
in float elevation;
out vec4 pixel;

const vec3 CUT_LINE = vec3(0.95, 0.42, 0.3);

// 1 on the contour lines of an interval in metres. They fade out where they would crowd.
float contour(float interval, float risePerPoint) {
    float metresOff = abs(fract(elevation / interval + 0.5) - 0.5) * interval;
    float room = 1.0 - smoothstep(0.03, 0.14, risePerPoint / interval);
    return room * clamp(1.0 - metresOff / risePerPoint, 0.0, 1.0);
}

void main() {
    // Shadows fade out toward the rim of their map.
    vec3 fromRim = 1.0 - abs(inShadowMap);
    float reach = clamp(8.0 * min(fromRim.x, min(fromRim.y, fromRim.z)), 0.0, shadowStrength);
    vec3 color = mix(sunlit, shadowed, reach * (1.0 - texture(shadowMap, inShadowMap * 0.5 + 0.5)));

    float rise = fwidth(elevation) * pixelsPerPoint;
    if (rise > 1e-4) {
        float line = max(0.6 * contour(2.0, rise), max(contour(10.0, rise), contour(100.0, rise)));
        color *= 1.0 - 0.2 * edgeStrength * line;
    }

    // Outlining in the face itself hides an edge exactly when its face is hidden.
    vec3 perPoint = fwidth(fromEdges) * pixelsPerPoint + 1e-7;
    float width = 1.0 + selection.a;
    vec3 cover = clamp(width - fromEdges / perPoint, 0.0, 1.0) * step(fromEdges, vec3(4.0));
    // A face only a few pixels wide would be all outline.
    cover *= max(clamp(1.25 - 5.0 * perPoint, 0.0, 1.0), selection.a * 0.4);
    float edge = max(cover.x, max(cover.y, cover.z));

    vec3 outline = mix(color * edgeBrightness, selection.rgb, selection.a);
    vec3 shaded = mix(color, outline, edge * max(edgeStrength, selection.a));
    float onCut = clamp(2.0 + cut / (fwidth(cut) * pixelsPerPoint + 1e-9), 0.0, 1.0);
    if (cut > 0.0) {
        discard;
    }
    shaded = mix(shaded, CUT_LINE, cut < -1e8 ? 0.0 : onCut * (1.0 - 0.7 * dimming));
    pixel = vec4(shaded, mix(opacity.x, opacity.y, edge));
}
