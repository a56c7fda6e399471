gully_layer(commands USES core kernels planet world picture files bench cli)
target_sources(gully_commands PRIVATE ../main.c)
gully_list_folder(gully_commands . commands.h)

add_executable(gully-command)
gully_link_program(gully-command gully_commands gully_bench)
set_target_properties(gully-command PROPERTIES OUTPUT_NAME gully)
