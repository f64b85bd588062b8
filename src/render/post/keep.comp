// Copies a history. Some GPUs copy an image with their rasteriser, which on those made for compute is ten times as
// slow.
#include "post/image.glsl"
LARGE_GROUPS;
PUSH(HistoryPush);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, push.size))) return;
    imageStore(targets[push.history], pixel, fetch(push.old_history, pixel));
    imageStore(targets[push.trace], pixel, fetch(push.old_trace, pixel));
}
