#include "io/world/folder.h"
#include "io/path.h"

const char *gully_folder_path(GullyWorldFolder *folder, const char *name) {
    gully_path_join(folder->scratch, sizeof folder->scratch, folder->path, name);
    return folder->scratch;
}

cJSON *gully_folder_list(GullyWorldFolder *folder, const char *list, const char *name) {
    cJSON *array = cJSON_GetObjectItem(folder->index, list), *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(array ? array : cJSON_AddArrayToObject(folder->index, list), entry);
    cJSON_AddStringToObject(entry, "file", name);
    return entry;
}
