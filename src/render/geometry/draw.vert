// Projects a list of triangles. CUT clips them to their view, and with the camera prepares the route test.
// MASKED draws only the materials of one program. SHADOW draws into the atlas.
layout(push_constant, scalar) uniform Push {
    Triangles triangles;
    uint program;
};

out gl_PerVertex {
    invariant vec4 gl_Position;
#ifdef CUT
    float gl_ClipDistance[7];
#endif
};
#define varying out
#include "geometry/varyings.glsl"

void main() {
    uint index = uint(gl_VertexIndex) / 3u, corner = uint(gl_VertexIndex) % 3u;
    vec3 p = Vec4s(triangles).at[gl_VertexIndex].xyz;
#if defined(CUT) || defined(SHADOW)
    uint view = triangles.at[index].view;
#endif

#ifdef SHADOW
    Views views = frame.shadow_views;
    bool parallel = views.at[view].parallel != 0u;
    precise float w = parallel ? 1.0 : -p.z;
    precise vec2 point = p.xy * views.at[view].scale + views.at[view].centre * w;
    precise vec2 clip = point * (2.0 / float(frame.atlas_pages * page_size)) - w;
    gl_Position = vec4(clip, views.at[view].depth_scale * (parallel ? p.z : 1.0), w);
#else
    Views views = frame.views;
    precise float w = -p.z;
    precise vec2 point = p.xy * vec2(frame.focal, -frame.focal) + frame.centre * w;
    precise vec2 clip = point * (2.0 / vec2(frame.size)) - w;
    gl_Position = vec4(clip, frame.near, w);
#endif

#if !defined(SHADOW) || defined(MASKED)
    triangle_id = triangles.at[index].id;
#endif

#ifdef CUT
    uint occurrence = triangles.at[index].occurrence;
    vec4 bounds = views.at[view].bounds * w;
    // The rasteriser keeps to the picture by itself, and more exactly than a clip plane.
    bool whole_picture = false;
#ifndef SHADOW
    whole_picture = view == 0u;
    bounds += vec4(-0.25, -0.25, 0.25, 0.25) * w;
#endif
    vec4 inside = whole_picture ? vec4(1) : vec4(point - bounds.xy, bounds.zw - point);
    gl_ClipDistance[0] = inside.x;
    gl_ClipDistance[1] = inside.y;
    gl_ClipDistance[2] = inside.z;
    gl_ClipDistance[3] = inside.w;
    gl_ClipDistance[4] = height_over(views.at[view].enter_plane, p);
    gl_ClipDistance[5] = height_over(views.at[view].leave_plane, p);
    bool has_cut = has(frame.occurrences.at[occurrence].flags, occurrence_has_cut);
    gl_ClipDistance[6] = has_cut ? height_over(frame.occurrences.at[occurrence].cut, p) : 1.0;

#ifndef SHADOW
    Triangle t = triangles.at[index];
    vec3 normal = cross(t.b - t.a, t.c - t.a);
    vec3 depths = max(-vec3(t.a.z, t.b.z, t.c.z), frame.near);
    plane_nearness = normal / dot(normal, t.a);
    nearness_range = 1.0 / vec2(max3(depths), -max3(-depths));
    view_range = uvec2(view, frame.sights.at[view].end);
#endif

#ifdef MASKED
    weights = vec2(corner == 1u, corner == 2u);
    if (frame.materials.at[frame.occurrences.at[occurrence].material].program != program) gl_Position = vec4(0, 0, 0, -1);
#endif
#endif
}
