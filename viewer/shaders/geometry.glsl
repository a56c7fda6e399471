// All that a decoration's cover may use: Ground, noise, field_at and field_nearest.
#include "light.glsl"
#include "water_level.glsl"
#if MESH
#include "mesh.glsl"
#else
#include "charts.glsl"
#endif
