/* The built-in rules and kernels, in the order in which they are listed. RULE(x) names a
 * `const GullyRule gully_rule_x`, and KERNEL(x) a `const GullyKernel gully_kernel_x`. */
RULE(none)
RULE(dropoff)
RULE(dropoff_cap)
RULE(beyer)

KERNEL(naive)
KERNEL(mesh)
KERNEL(scalar)
KERNEL(simd)
KERNEL(openmp)
KERNEL(simd_openmp)
