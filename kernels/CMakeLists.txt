gully_layer(kernels USES core PUBLIC droplets kernel landscape plugin rule)
