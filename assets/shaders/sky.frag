uniform vec2 climb; // the sine of the view's elevation at the picture's bottom and top
uniform vec4 zenith;
uniform vec4 horizon;
uniform vec4 nadir;
in vec2 uv;
out vec4 pixel;

void main() {
    float up = mix(climb.x, climb.y, uv.y);
    float away = 1.0 - abs(up);
    vec3 color = mix(up > 0.0 ? zenith.rgb : nadir.rgb, horizon.rgb, away * away);
    // Less than one step of noise hides the bands of an 8-bit gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    pixel = vec4(color + dither / 255.0, 1.0);
}
