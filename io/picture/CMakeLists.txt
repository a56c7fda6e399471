# Pictures need no file format, so they are part of libgully.
gully_layer(picture USES core kernels world PUBLIC picture)
