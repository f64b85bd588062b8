// What draw.vert hands to draw.frag.
#if !defined(SHADOW) || defined(MASKED)
layout(location = 0) flat varying uint triangle_id;
#endif
#if defined(CUT) && !defined(SHADOW)
layout(location = 1) flat varying vec3 plane_nearness; // as an Aperture's, for the triangle's plane
layout(location = 2) flat varying vec2 nearness_range;
layout(location = 3) flat varying uvec2 view_range;
#endif
#ifdef MASKED
layout(location = 4) varying vec2 weights; // of the second and third corners
#endif
