#include <gully/export.h>

void *gully_file_settings_create(const char *name, const GullySchema **schema, GullyError *error) {
    const GullyImport import = gully_import_defaults();
    const GullyOutput output = gully_output_defaults();
    const GullyExport extras = gully_export_defaults();
    const GullySettingsType types[] = {{&gully_import_schema, &import, sizeof import},
                                       {&gully_output_schema, &output, sizeof output},
                                       {&gully_export_schema, &extras, sizeof extras}};
    return gully_settings_pick(types, GULLY_COUNT(types), name, schema, error);
}
