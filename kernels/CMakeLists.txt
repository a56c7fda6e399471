gully_layer(kernels USES core PUBLIC check droplets erosion kernel landscape plugin refine rule)
