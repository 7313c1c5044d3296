uniform sampler2D picture;
in vec2 uv;
out vec4 pixel;

void main() {
    // Opaque, or a compositor could let the desktop show through.
    pixel = vec4(texture(picture, uv).rgb, 1.0);
}
