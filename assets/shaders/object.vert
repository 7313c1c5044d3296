// Lights an object at its vertices, which is exact for flat faces and cheap in software.

uniform vec3 origin;
uniform vec4 selection; // its opacity is 1 on a selected object, and otherwise 0
uniform vec4 haze;
uniform float exposure;
uniform float dimming; // 1 under a debug view, and otherwise 0
uniform float eyeHeight;
uniform float mirrored;
uniform float capped;
uniform vec3 towardSun;
uniform mat3 toShadow;
uniform vec3 shadowCenter;
uniform float shadowStandoff;

in vec3 position;
in vec4 normalAndEdges; // bit i of w: the edge opposite corner i is no crease
in vec4 row0;
in vec4 row1;
in vec4 row2;
in vec4 paint;

out vec3 sunlit;
out vec3 shadowed;
out vec3 inShadowMap;
out vec3 fromEdges;
out float cut;
out float elevation; // of terrain; 0 all over anything else

const vec3 SUN = vec3(0.92, 0.78, 0.58);
const vec3 SKY = vec3(0.30, 0.37, 0.52);
const vec3 GROUND = vec3(0.13, 0.12, 0.14);
const vec3 ROCK = vec3(0.66, 0.62, 0.58);
const float HEADLIGHT = 0.2;
const vec3 LUMA = vec3(0.3, 0.55, 0.15);
const vec3 DUSK = vec3(0.36, 0.39, 0.45);

vec3 lit(vec3 surface, vec3 light, vec3 point, float facing, bool hasRim) {
    vec3 base = mix(surface, selection.rgb, 0.25 * selection.a);
    vec3 color = base * pow(light * exposure, vec3(1.0 / 2.2));
    if (facing < 0.0 && capped > 0.5) {
        color = base * 0.45 * exposure;
    }
    color = mix(color, dot(color, LUMA) * DUSK, dimming * (1.0 - 0.4 * selection.a));
    color = mix(color, haze.rgb, 0.45 * smoothstep(-0.2, 3.0, pastPivot(point)) * (1.0 - orthographic));
    float rim = hasRim ? selection.a * pow(1.0 - min(abs(facing), 0.999), 2.0) : 0.0;
    return mix(color, selection.rgb, rim);
}

void main() {
    vec4 local = vec4(position, 1.0);
    vec3 point = origin + vec3(dot(row0, local), dot(row1, local), dot(row2, local));
    // Cofactors carry a normal through any scale, but turn it inward under a mirror.
    vec3 normal = normalAndEdges.xyz * mat3(cross(row1.xyz, row2.xyz), cross(row2.xyz, row0.xyz), cross(row0.xyz, row1.xyz));
    normal = normalize(normal) * (1.0 - 2.0 * mirrored);
    float facing = dot(normal, towardEye(point));

    int edges = int(normalAndEdges.w);
    bool isSmooth = edges > 7;
    if (facing < 0.0 && !isSmooth) {
        normal = -normal;
        // A cut solid's bottom must win against the floor on which it stands.
        point = lifted(point, 0.0004 * capped);
    }
    vec3 ambient = mix(GROUND, SKY, normal.y * 0.5 + 0.5) + HEADLIGHT * abs(facing);
    // Terrain has no creases to show its form, so its steep parts are bare rock.
    vec3 surface = edges > 15 ? mix(ROCK, paint.rgb, smoothstep(0.66, 0.9, abs(normal.y))) : paint.rgb;
    bool hasRim = isSmooth && edges <= 15;
    shadowed = lit(surface, ambient, point, facing, hasRim);
    sunlit = lit(surface, ambient + SUN * max(dot(normal, towardSun), 0.0), point, facing, hasRim);
    inShadowMap = toShadow * (point - shadowCenter + normal * shadowStandoff);

    // Barycentric coordinates, each raised far from 0 where its edge is not to be outlined.
    ivec3 bits = ivec3(1, 2, 4);
    fromEdges = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2))) + 8.0 * vec3(notEqual(bits & edges, ivec3(0)));
    elevation = edges > 15 ? point.y + eyeHeight : 0.0;
    cut = pastSection(point);
    gl_Position = viewProjection * vec4(point, 1.0);
}
