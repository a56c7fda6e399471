// Streaks of water, each from a tail to a head. With NEARBY, the rain round a walker.
#include "view.glsl"

#ifdef VERTEX
uniform float u_width; // pixels
out vec4 v_colour;
out float v_across;

#ifdef NEARBY
uniform float u_stature;
uniform vec3 u_drift; // in turns of the box that the streaks repeat in

void ends(out vec4 tail, out vec4 head, out float falling_share) {
    const float BOX = 14.0; // statures
    // An even spread of points (Roberts 2018, the R3 sequence), roughened.
    vec3 seat = fract(float(gl_VertexID / 4) * vec3(0.8191725, 0.6710436, 0.5497005));
    seat += 0.1 * fract(seat.yzx * 91.7);
    vec3 place = (fract(seat + u_drift) - 0.5) * BOX * u_stature;
    head = vec4(place, 0.35 * smoothstep(0.3, 1.0, length(place) / u_stature));
    tail = vec4(place + u_zenith * 0.3 * u_stature, 0.0);
    falling_share = 1.0;
}
#else
layout(location = 0) in vec4 a_tail; // a place and an opacity
layout(location = 1) in vec4 a_head;
layout(location = 2) in float a_falling;

void ends(out vec4 tail, out vec4 head, out float falling_share) {
    // Drawn a little nearer, so that coarse ground does not hide them.
    float nearer = max(1.0 - 2.0 * u_cell / length(a_head.xyz), 0.9) * 0.995;
    tail = vec4(a_tail.xyz * nearer, a_tail.w);
    head = vec4(a_head.xyz * nearer, a_head.w);
    falling_share = a_falling;
}
#endif

void main() {
    vec4 tail, head;
    float falling_share;
    ends(tail, head, falling_share);
    vec4 from = project(tail.xyz), to = project(head.xyz);
    vec2 along = vec2(dot(head.xyz, u_right), dot(head.xyz, u_up)) / to.w -
                 vec2(dot(tail.xyz, u_right), dot(tail.xyz, u_up)) / from.w;
    along = normalize(along + vec2(1e-9, 0.0));

    bool at_head = (gl_VertexID & 2) != 0;
    vec4 end = at_head ? head : tail;
    v_across = float(gl_VertexID & 1) * 2.0 - 1.0;
    vec2 aside = (vec2(-along.y, along.x) * v_across + along * (at_head ? 0.5 : 0.0)) * u_width *
                 (0.5 + 0.5 * end.w) / u_focal * (at_head ? to.w : from.w);
    gl_Position = project(end.xyz + u_right * aside.x + u_up * aside.y);
    if (min(from.w, to.w) < u_near) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    v_colour = vec4(mix(vec3(0.25, 0.72, 1.0), vec3(0.85, 0.93, 1.0), falling_share), end.w);
}
#else
in vec4 v_colour;
in float v_across;
out vec4 colour;

void main() { colour = vec4(v_colour.rgb, v_colour.a * min(1.6 - 1.6 * abs(v_across), 1.0)); }
#endif
