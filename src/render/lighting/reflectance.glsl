// glTF's lighting model: Lambert under GGX, with a coat, sheen, anisotropy and light that shines through.

struct Look {
    vec3 diffuse;
    float roughness;
    vec3 f0;
    float f90;
    bool layered;
    vec3 sheen;
    float sheen_roughness;
    vec3 subsurface;
    float coat;
    float coat_roughness;
    vec3 coat_normal;
    float anisotropy;
    vec3 tangent;
};

const float min_roughness = 0.045;

Look unlayered_look(vec4 diffuse_and_roughness, vec4 f0_and_f90, vec3 normal) {
    return Look(diffuse_and_roughness.rgb, diffuse_and_roughness.a, f0_and_f90.rgb, f0_and_f90.a, false, vec3(0), 0.0,
                vec3(0), 0.0, 0.0, normal, 0.0, vec3(0));
}

// The directions stay in the coating's axes.
void add_layers(Coating coating, inout Look look) {
    vec4 sheen = unpackUnorm4x8(coating.sheen_and_anisotropy);
    vec4 subsurface = unpackUnorm4x8(coating.subsurface_and_sheen_roughness);
    vec4 coat = unpackUnorm4x8(coating.coat_and_tangent);
    look.layered = true;
    look.sheen = sheen.rgb * sheen.rgb;
    look.anisotropy = sheen.a;
    look.subsurface = subsurface.rgb * subsurface.rgb;
    look.sheen_roughness = subsurface.a;
    look.coat = coat.x;
    look.coat_roughness = coat.y;
    look.tangent = unfold_octahedron(coat.zw * 2.0 - 1.0);
    look.coat_normal = unpack_direction(coating.coat_normal);
}

float grazing(float cosine) {
    return square(square(1.0 - cosine)) * (1.0 - cosine);
}

// GGX's distribution times its height-correlated visibility.
float microfacets(float roughness, float nh, float nv, float nl) {
    float a2 = square(square(max(roughness, min_roughness)));
    float spread = nh * nh * (a2 - 1.0) + 1.0;
    float masking = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
    return a2 / (2.0 * pi * spread * spread * max(masking, 1e-6));
}

float stretched_microfacets(Look look, vec3 n, vec3 h, vec3 v, vec3 l) {
    vec3 t = normalize(look.tangent - n * dot(n, look.tangent));
    mat3 axes = mat3(t, cross(n, t), n);
    float across = square(max(look.roughness, min_roughness));
    vec3 a = vec3(mix(across, 1.0, square(look.anisotropy)), across, 1);
    h = h * axes / a;
    v = v * axes;
    l = l * axes;
    float masking = abs(l.z) * length(a * v) + abs(v.z) * length(a * l);
    return 1.0 / (2.0 * pi * a.x * a.y * square(dot(h, h)) * max(masking, 1e-6));
}

float sheen_lobe(float roughness, float nh, float nv, float nl) {
    const float min_sheen_roughness = 0.1;
    float sharpness = 1.0 / square(max(roughness, min_sheen_roughness));
    float distribution = (2.0 + sharpness) * pow(max(1.0 - nh * nh, 1e-6), sharpness / 2.0) / (2.0 * pi);
    return distribution / (4.0 * (nl + nv - nl * nv));
}

// A rough fit to the share of light that white sheen reflects.
float sheen_albedo(float roughness, float nv) {
    float head_on = mix(0.03, 0.28, roughness);
    const float edge_on = 0.75;
    float rim_sharpness = mix(6.0, 2.0, roughness);
    return mix(head_on, edge_on, pow(1.0 - nv, rim_sharpness));
}

float coat_reflectance(Look look, vec3 v) {
    const float coat_f0 = 0.04;
    return look.coat * mix(coat_f0, 1.0, grazing(saturate(dot(look.coat_normal, v))));
}

// A fit to how much of a reflection gets past ambient occlusion.
float specular_openness(float occlusion, float roughness, float nv) {
    float exponent = exp2(-16.0 * roughness - 1.0);
    return saturate(pow(nv + occlusion, exponent) - 1.0 + occlusion);
}

// What light under the surface adds to Lambert's cosine: it wraps past the terminator, and shines through from behind.
float subsurface_cosine(float facing) {
    const float wrap = 0.5;
    const float shining_through = 0.5;
    float wrapped = saturate((facing + wrap) / (1.0 + wrap));
    return wrapped - saturate(facing) + shining_through * saturate(-facing);
}

// The radiance toward `v` for each lux that arrives from `l`.
vec3 reflect_light(Look look, vec3 n, vec3 v, vec3 l) {
    vec3 h = normalize(v + l + 1e-6 * n);
    float facing = dot(n, l);
    float nl = saturate(facing);
    float nv = max(abs(dot(n, v)), 1e-4);
    float nh = saturate(dot(n, h));
    vec3 fresnel = mix(look.f0, vec3(look.f90), grazing(saturate(dot(v, h))));
    float lobe = look.layered && look.anisotropy > 0.0 ? stretched_microfacets(look, n, h, v, l)
                                                       : microfacets(look.roughness, nh, nv, nl);
    vec3 radiance = (look.diffuse * (1.0 - max3(fresnel)) / pi + fresnel * lobe) * nl;
    if (!look.layered) return radiance;

    radiance += look.subsurface * subsurface_cosine(facing) / pi;
    float under_sheen = 1.0 - max3(look.sheen) * sheen_albedo(look.sheen_roughness, nv);
    radiance = radiance * under_sheen + look.sheen * sheen_lobe(look.sheen_roughness, nh, nv, nl) * nl;
    vec3 cosines = clamp(look.coat_normal * mat3(h, v, l), 0.0, 1.0);
    float coat = microfacets(look.coat_roughness, cosines.x, max(cosines.y, 1e-4), cosines.z) * cosines.z;
    return mix(radiance, vec3(coat), coat_reflectance(look, v));
}

// GGX integrated over the hemisphere, as the weights of f0 and f90. The fit is Karis's, from "Physically Based Shading
// on Mobile".
vec2 integrated_microfacets(float roughness, float nv) {
    vec4 r = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    float edge = min(r.x * r.x, exp2(-9.28 * nv)) * r.x + r.y;
    return max(vec2(-1.04, 1.04) * edge + r.zw, 0.0);
}

// What one bounce among the microfacets misses comes out after more. This is the factor that makes up for it.
vec3 gain_of_more_bounces(vec3 f0, vec2 weights) {
    return 1.0 + f0 * (1.0 / (weights.x + weights.y) - 1.0);
}

// The share of even light from all round that the microfacets reflect.
vec3 specular_albedo(vec3 f0, float f90, float roughness, float nv) {
    vec2 weights = integrated_microfacets(roughness, nv);
    return (f0 * weights.x + f90 * weights.y) * gain_of_more_bounces(f0, weights);
}
