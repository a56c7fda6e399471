gully_layer(planet USES core kernels PUBLIC chunk collision descent lod source)
