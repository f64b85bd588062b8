// The light that comes from all round a point of a zone. Directions are unit vectors in the zone's axes.

// The radiance of a ray that hits nothing.
vec3 environment_background(uint zone, vec3 direction) { return frame.zones.at[zone].background; }

// The irradiance on a surface, over pi.
vec3 environment_diffuse(uint zone, vec3 position, vec3 normal) { return frame.zones.at[zone].ambient; }

// The radiance in a reflection of some roughness.
vec3 environment_specular(uint zone, vec3 position, vec3 direction, float roughness) { return frame.zones.at[zone].ambient; }
