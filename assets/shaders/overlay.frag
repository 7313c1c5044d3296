in vec4 ink;
in float cut;
out vec4 pixel;

void main() {
    if (cut > 0.0 && beyondSection == 0.0) {
        discard;
    }
    pixel = cut > 0.0 ? vec4(ink.rgb, ink.a * beyondSection) : ink;
}
