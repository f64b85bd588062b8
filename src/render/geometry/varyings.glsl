// What draw.vert hands to draw.frag.
layout(location = 0) flat varying uvec2 id_and_view; // the view is a shadow's page, or none for what is held
#ifndef SHADOW
layout(location = 1) flat varying vec3 plane;
layout(location = 2) flat varying vec2 nearness_range;
#endif
#ifdef MASKED
layout(location = 3) varying vec2 weights; // of the second and third corners
#endif
