// Marks that lie on the ground.

// Drawn nearer along its own ray, a mark stays in front of ground that is only roughly its shape.
vec4 project_decal(vec3 place) {
    float range = length(place);
    return project(place * (1.0 - min((0.12 * u_cell * u_z_scale + 0.012 * range) / range, 0.35)));
}
