#include <gully/picture.h>
#include <string.h>

GullyPicture *gully_picture_create(int32_t width, int32_t height, GullyError *error) {
    if (gully_mini(width, height) < 1 || gully_maxi(width, height) > GULLY_MAX_SIDE) {
        gully_set_error(error, GULLY_INVALID, "a picture's sides must be 1 to %d, not %dx%d",
                        GULLY_MAX_SIDE, width, height);
        return NULL;
    }
    GullyPicture *picture =
        gully_allocate(1, sizeof *picture + (size_t)width * (size_t)height * 3, error);
    if (picture) *picture = (GullyPicture){width, height, (uint8_t *)(picture + 1)};
    return picture;
}

void gully_picture_destroy(GullyPicture *picture) { gully_free(picture); }

static uint8_t *pixel(const GullyPicture *picture, int32_t column, int32_t row) {
    return picture->rgb + 3 * ((size_t)row * (size_t)picture->width + (size_t)column);
}

void gully_picture_paste(GullyPicture *picture, const GullyPicture *part, int32_t column,
                         int32_t row) {
    const int32_t left = gully_maxi(column, 0),
                  right = gully_mini(column + part->width, picture->width);
    const int32_t bottom = gully_mini(row + part->height, picture->height);
    for (int32_t j = gully_maxi(row, 0); left < right && j < bottom; j++)
        memcpy(pixel(picture, left, j), pixel(part, left - column, j - row),
               3 * (size_t)(right - left));
}

/* A NaN is black. */
static uint8_t to_byte(double share) {
    return (uint8_t)(share > 0 ? (share < 1 ? share : 1) * 255 + 0.5 : 0);
}

void gully_picture_set(GullyPicture *picture, int32_t column, int32_t row, GullyVec3 colour) {
    uint8_t *out = pixel(picture, column, row);
    out[0] = to_byte(colour.x);
    out[1] = to_byte(colour.y);
    out[2] = to_byte(colour.z);
}
