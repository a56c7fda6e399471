/* A programmer's error stops the program at the call, and not somewhere later. */
#include "tests/support/support.h"
#include <criterion/redirect.h>
#include <gully/hydrology.h>
#include <gully/tin.h>
#include <signal.h>

TestSuite(misuse, .init = cr_redirect_stderr);

static GullySurface *plane(void) { return gully_surface_plane(3, 3, 1, 1, NULL); }

Test(misuse, wrapping_no_array, .signal = SIGABRT) { gully_terrain_wrap(plane(), NULL, NULL); }

Test(misuse, draining_no_terrain, .signal = SIGABRT) {
    gully_drainage_create(NULL, NULL, NULL, NULL);
}

Test(misuse, a_vertex_past_the_last, .signal = SIGABRT) { gully_surface_position(plane(), 9); }

Test(misuse, triangles_past_the_last, .signal = SIGABRT) {
    uint32_t indices[6];
    gully_surface_triangles(plane(), 7, 2, indices);
}

Test(misuse, asking_a_mesh_for_a_chart, .signal = SIGABRT) {
    gully_chart_locate(gully_surface_tin(10, 10, 50, 1, NULL, NULL), gully_vec3(1, 1, 0));
}
