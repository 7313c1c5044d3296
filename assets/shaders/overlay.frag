in vec4 ink;
in float cut;
out vec4 pixel;

void main() {
    if (cut > 0.0) {
        discard;
    }
    pixel = ink;
}
