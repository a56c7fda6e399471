// A triangle that covers the frame, behind everything.
#include "air.glsl"

#ifdef VERTEX
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 1.0, 1.0);
}
#else
vec3 pixel_ray() {
    vec2 pixel = gl_FragCoord.xy - u_axis;
    return normalize(u_forward * u_focal + u_right * pixel.x + u_up * pixel.y);
}
#endif
