// Projects a list of triangles for the hardware's rasteriser, clipped to their views. With MASKED it draws only the
// materials of one program. With SHADOW every page is drawn at the origin, and the fragments go each to their own.
PUSH(DrawPush);

out gl_PerVertex {
    vec4 gl_Position;
    float gl_ClipDistance[7];
};
#define varying out
#include "geometry/varyings.glsl"

void main() {
    uint corner = uint(gl_VertexIndex) % 3u;
    Triangle t = push.triangles.at[gl_VertexIndex / 3];
    vec3 p = corner == 0u ? t.a : corner == 1u ? t.b : t.c;
#ifdef SHADOW
    Projection view = pass.shadow_views.at[t.view];
    vec2 target_size = vec2(page_size);
    id_and_view = uvec2(t.id, view.page);
#else
    Projection view = viewport.views.at[t.view];
    vec2 target_size = vec2(viewport.size);
    id_and_view = uvec2(t.id, has(pass.occurrences.at[t.occurrence].flags, occurrence_held) ? none : t.view);
    vec3 normal = cross(t.b - t.a, t.c - t.a);
    vec3 z = vec3(t.a.z, t.b.z, t.c.z);
    vec3 nearnesses = is_orthographic() ? z : 1.0 / max(-z, viewport.near);
    plane = ray_plane(normal, t.a, is_orthographic());
    nearness_range = vec2(min3(nearnesses), max3(nearnesses));
#endif
    precise float w = view.parallel != 0u ? 1.0 : -p.z;
    precise vec2 point = p.xy * view.scale + view.centre * w;
    precise vec2 clip = point * (2.0 / target_size) - w;
    gl_Position = vec4(clip, view.depth_scale * (view.parallel != 0u ? p.z : 1.0), w);

#ifndef SHADOW
    // There is no far plane to scale depth by, so the fragments clip themselves to the near one.
    if (is_orthographic()) gl_Position.z = 0.5;
#endif

    // The rasteriser keeps to the target by itself, and more exactly than a clip plane.
    const float margin = 0.25; // pixels
    vec4 bounds = (view.bounds + margin * vec4(-1, -1, 1, 1)) * w;
    vec4 inside = view.bounds == vec4(0, 0, target_size) ? vec4(1) : vec4(point - bounds.xy, bounds.zw - point);
    gl_ClipDistance[0] = inside.x;
    gl_ClipDistance[1] = inside.y;
    gl_ClipDistance[2] = inside.z;
    gl_ClipDistance[3] = inside.w;
    gl_ClipDistance[4] = height_over(view.enter_plane, p);
    gl_ClipDistance[5] = height_over(view.leave_plane, p);
    bool has_cut = has(pass.occurrences.at[t.occurrence].flags, occurrence_has_cut);
    gl_ClipDistance[6] = has_cut ? height_over(pass.occurrences.at[t.occurrence].cut, p) : 1.0;

#ifdef MASKED
    weights = vec2(corner == 1u, corner == 2u);
    uint material = pass.occurrences.at[t.occurrence].material;
    if (scene.materials.at[material].program != push.program) gl_Position = vec4(0, 0, 0, -1);
#endif
}
