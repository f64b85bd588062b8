// What radiance is multiplied by before the tone map.
float factor_of(Exposure exposure) {
    return exposure.factor * exp2(exposure.automatic != 0u ? uintBitsToFloat(exposure.adapted.at[0]) : 0.0);
}
