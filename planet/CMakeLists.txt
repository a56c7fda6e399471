gully_layer(planet USES core PUBLIC chunk collision descent lod source)
