// The textures of splats.

// A material's base colour, or none while that is not loaded.
uint image_of(uint material) {
    if (material == none || scene.materials.at[material].slots == 0u) return none;
    return scene.texture_uses.at[scene.materials.at[material].first_texture].image;
}

// The level that suits an image when it is drawn over so many pixels.
float level_for(uint image, vec2 pixels) {
    vec2 texels = vec2(textureSize(textures[nonuniformEXT(image)], 0)) / pixels;
    return max(log2(max(texels.x, texels.y)), 0.0);
}

vec4 read_image(uint image, vec2 uv, float level) {
    return textureLod(nonuniformEXT(sampler2D(textures[nonuniformEXT(image)], samplers[sampler_linear])), uv, level);
}
