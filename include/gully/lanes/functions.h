/* Logarithms, powers and trigonometry from adds, multiplies and divides alone, so that they give
 * the same bits on every platform, which libm's do not. Include gully/lanes.h. */
#ifndef GULLY_LANES_FUNCTIONS_H
#define GULLY_LANES_FUNCTIONS_H

/* terms[0] + terms[1] x + terms[2] x^2... */
GULLY_LANES_INLINE VFloat vf_polynomial(VFloat x, const float *terms, int count) {
    VFloat sum = vf_set(terms[count - 1]);
    for (int i = count - 2; i >= 0; i--) sum = vf_mul_add(sum, x, vf_set(terms[i]));
    return sum;
}

/* `a`, negated in the lanes where the top bit of `sign` is set. */
GULLY_LANES_INLINE VFloat vf_flip_sign(VFloat a, VInt sign) {
    return vf_from_bits(vi_xor(vf_bits(a), vi_and(sign, vi_set(INT32_MIN))));
}

/* To the nearest whole number, ties to even, for magnitudes below 2^22. */
GULLY_LANES_INLINE VFloat vf_round(VFloat a) {
    const VFloat shift = vf_set(0x1.8p23f);
    return vf_sub(vf_add(a, shift), shift);
}

/* Within 3e-7, relatively. Anything below 2^-126, zero and NaN included, gives -126. */
GULLY_LANES_INLINE VFloat vf_log2(VFloat a) {
    /* The series of 2 atanh(s) / ln 2, for a mantissa between sqrt(1/2) and sqrt(2). */
    static const float terms[] = {2.88539008f, 0.961796694f, 0.577078016f, 0.412198583f,
                                  0.320598898f};
    const int32_t root_half = 0x3f3504f3;
    const VInt bits = vf_bits(vf_max(a, vf_set(0x1p-126f)));
    const VInt exponent = vi_sar(vi_sub(bits, vi_set(root_half)), 23);
    const VFloat mantissa = vf_from_bits(vi_sub(bits, vi_shl(exponent, 23)));
    const VFloat s = vf_div(vf_sub(mantissa, vf_set(1.0f)), vf_add(mantissa, vf_set(1.0f)));
    return vf_mul_add(s, vf_polynomial(vf_mul(s, s), terms, 5), vf_from_int(exponent));
}

/* Within 2e-7, relatively, and exact for whole numbers. `a` is clamped to -126 to 127. */
GULLY_LANES_INLINE VFloat vf_exp2(VFloat a) {
    static const float terms[] = {1.0f,           0.693147181f,   0.240226507f,    0.0555041087f,
                                  0.00961812911f, 0.00133335581f, 0.000154035304f, 1.52527338e-5f};
    const VFloat power = vf_clamp(a, vf_set(-126.0f), vf_set(127.0f));
    const VFloat whole = vf_round(power);
    const VFloat scale = vf_from_bits(vi_shl(vi_add(vi_from_float(whole), vi_set(127)), 23));
    return vf_mul(vf_polynomial(vf_sub(power, whole), terms, 8), scale);
}

/* A base of 0 or less gives 0. */
GULLY_LANES_INLINE VFloat vf_pow(VFloat base, VFloat exponent) {
    return vf_keep(vf_gt(base, vf_set(0.0f)), vf_exp2(vf_mul(exponent, vf_log2(base))));
}

/* Within 2e-7 for angles up to 10,000 radians either way. */
GULLY_LANES_INLINE void vf_sincos(VFloat angle, VFloat *sine, VFloat *cosine) {
    static const float odd[] = {1.0f, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880};
    static const float even[] = {1.0f, -0.5f, 1.0f / 24, -1.0f / 720, 1.0f / 40320};
    /* A right angle in three parts, the first two short enough to multiply exactly. */
    static const float right_angle[] = {0x1.92p0f, 0x1.fb4p-12f, 0x1.4442d2p-24f};
    const VFloat quarters = vf_round(vf_mul(angle, vf_set(0.636619772f)));
    VFloat rest = angle;
    for (int i = 0; i < 3; i++) rest = vf_sub(rest, vf_mul(quarters, vf_set(right_angle[i])));
    const VFloat square = vf_mul(rest, rest);
    const VFloat across = vf_mul(rest, vf_polynomial(square, odd, 5));
    const VFloat along = vf_polynomial(square, even, 5);
    const VInt quadrant = vi_from_float(quarters), one = vi_set(1);
    const VMask swap = vi_eq(vi_and(quadrant, one), one);
    *sine = vf_flip_sign(vf_select(swap, along, across), vi_shl(quadrant, 30));
    *cosine = vf_flip_sign(vf_select(swap, across, along), vi_shl(vi_add(quadrant, one), 30));
}

/* Within 4e-7 radians. Two zeros give 0. */
GULLY_LANES_INLINE VFloat vf_atan2(VFloat y, VFloat x) {
    static const float terms[] = {1.0f,     -1.0f / 3,  1.0f / 5,  -1.0f / 7,
                                  1.0f / 9, -1.0f / 11, 1.0f / 13, -1.0f / 15};
    const VFloat zero = vf_set(0.0f);
    const VFloat small = vf_min(vf_abs(x), vf_abs(y)), large = vf_max(vf_abs(x), vf_abs(y));
    /* Past 22.5 degrees, measure from the diagonal, where the series is short. */
    const VMask diagonal = vf_gt(small, vf_mul(large, vf_set(0.414213562f)));
    const VFloat ratio =
        vf_div(vf_sub(small, vf_keep(diagonal, large)), vf_add(large, vf_keep(diagonal, small)));
    const VFloat tangent = vf_keep(vf_gt(large, zero), ratio);
    VFloat angle = vf_mul_add(tangent, vf_polynomial(vf_mul(tangent, tangent), terms, 8),
                              vf_keep(diagonal, vf_set(0.785398163f)));
    angle = vf_select(vf_gt(vf_abs(y), vf_abs(x)), vf_sub(vf_set(1.57079633f), angle), angle);
    angle = vf_select(vf_lt(x, zero), vf_sub(vf_set(3.14159265f), angle), angle);
    return vf_flip_sign(angle, vf_bits(y));
}

#endif
