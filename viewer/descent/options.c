#include "viewer/descent/options.h"

static const char *const meshes[] = {"full", "half", "quarter", "eighth", NULL};

#define AT(member) offsetof(DescentOptions, member)
static const GullyField fields[] = {
    {"leg", GULLY_FIELD_PAIR, AT(leg), 0, 1, "the part of the flight to play, from 0 in orbit to 1",
     NULL},
    {"mesh", GULLY_FIELD_CHOICE, AT(mesh), 0, 0,
     "vertices along a chunk's side; a quarter with a software renderer", meshes},
    {"chunks", GULLY_FIELD_BOOL, AT(show_chunks), 0, 0,
     "outline the chunks, and colour them by level (G)", NULL},
    {"outline-check", GULLY_FIELD_BOOL, AT(outline_check), 0, 0,
     "fail if any frame has a background pixel inside the planet's outline", NULL},
};
const GullySchema descent_scene_schema = {"flight", fields, GULLY_COUNT(fields)};

void descent_declare_options(Cli *cli, void *block) {
    DescentOptions *options = block;
    *options = (DescentOptions){.landing = gully_descent_defaults(),
                                .detail = gully_lod_defaults(),
                                .leg = {0, 1},
                                .mesh = 1};
    const char *heading = "The descent scene";
    cli_options(cli, heading, &descent_scene_schema, options);
    cli_options(cli, heading, &gully_descent_schema, &options->landing);
    cli_rename(cli, "site", "look-at");
    cli_options(cli, heading, &gully_lod_schema, &options->detail);
}
