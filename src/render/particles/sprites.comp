// Makes a sprite of each particle for every view that sees it. One that is half-way through an opening is cut at its
// plane, and the rest of it is drawn at the exit.
layout(local_size_x = 64) in;
PUSH(SpritesPush);
#include "particles/particles.glsl"
#include "splats/binning.glsl"
#include "splats/images.glsl"

// Pixels. A smaller particle is drawn this large, and fainter.
const float least_radius = 1.25;
// Of particles that would be fainter than this by that, only some are drawn, so that a far cloud costs little.
const float least_coverage = 0.125;

// What all the views of a particle share.
struct Appearance {
    float width; // before its scale
    vec4 color;
    float angle;
    float frame;
    float luck; // it is kept if the share that is kept is above this
    float streak_seconds;
};

vec4 key_at(uvec2 keys, float progress) {
    float place = progress * float(keys.y - 1u);
    uint earlier = min(uint(place), keys.y - 1u);
    return mix(push.tables.keys.at[keys.x + earlier], push.tables.keys.at[keys.x + min(earlier + 1u, keys.y - 1u)],
               place - float(earlier));
}

Appearance appearance_of(Particle particle) {
    uint state = ~particle.seed;
    float progress = particle.age / particle.life;
    Appearance own;
    own.width = key_at(EMITTER.widths, progress).x * (1.0 + EMITTER.width_variation * (2.0 * draw(state) - 1.0));
    own.color = key_at(EMITTER.colors, progress) * vec4(vec3(EMITTER.brightness), 1);
    own.angle = 2.0 * pi * draw(state);
    own.angle += (2.0 * draw(state) - 1.0) * EMITTER.spin * particle.age;
    if (!has(EMITTER.flags, look_spins)) own.angle = 0.0;
    float frames = float(EMITTER.frames.x * EMITTER.frames.y);
    own.frame = EMITTER.frame_rate > 0.0 ? mod(particle.age * EMITTER.frame_rate, frames) : progress * (frames - 1.0);
    if (has(EMITTER.flags, look_any_frame)) own.frame = floor(draw(state) * frames);
    own.luck = draw(state);
    own.streak_seconds = min(EMITTER.stretch, 2.0 * particle.age);
    return own;
}

float reach_of(Particle particle, Appearance own) {
    return (own.width * particle.scale + length(particle.velocity) * own.streak_seconds) / 2.0;
}

// The opening that a particle reaches into, and how much of what lies beyond its plane goes through.
struct Straddle {
    uint hatch; // or none
    float share;
    vec3 from_centre;
};

// A particle that will pass beside an opening gives less to the other side as it nears the plane, so nothing jumps.
Straddle find_straddle(Particle particle, float reach) {
    Straddle found = Straddle(none, 0.0, vec3(0));
    float nearest = reach;
    uvec2 hatches = push.tables.spaces.at[particle.space].hatches;
    FOR(uint hatch = hatches.x; hatch < hatches.y; ++hatch) {
        vec3 offset = offset_from(HATCH(hatch).centre_hi, HATCH(hatch).centre_lo, particle);
        float height = dot(HATCH(hatch).normal, offset);
        if (height < 0.0 || height >= nearest || has(HATCH(hatch).flags, hatch_solid)) continue;
        float gap = gap_to_outline(hatch, offset);
        if (gap >= reach) continue;
        nearest = height;
        float share = gap <= 0.0 ? 1.0 : saturate(2.0 * height / gap) * ramp(reach, reach / 2.0, gap);
        found = Straddle(hatch, share, offset);
    }
    return found;
}

// One side of a particle. `plane` is over offsets from it.
struct Half {
    vec4 plane;
    float share;
    float share_beyond;
};

// The half widths of a sprite in pixels, as two columns.
mat2 axes_of(Appearance own, float radius, vec2 streak) {
    float half_streak = length(streak) / 2.0;
    vec2 right = half_streak > 1e-3 ? vec2(-streak.y, streak.x) / length(streak) : vec2(cos(own.angle), sin(own.angle));
    return mat2(right * radius, vec2(-right.y, right.x) * (radius + half_streak));
}

// Returns false if the view does not show it.
bool make_sprite(Particle particle, Appearance own, Half side, uint view, out Sprite sprite, out uvec4 pixels) {
    Affine eye_from_offset = viewport.views.at[view].eye_from_offset;
    vec3 offset = offset_from(viewport.views.at[view].anchor_hi, viewport.views.at[view].anchor_lo, particle);
    vec3 centre = map_vector(eye_from_offset, offset);
    float depth = -centre.z;
    float metres = viewport.sights.at[view].scale;
    float radius = own.width * particle.scale / (2.0 * metres);
    if (depth <= viewport.near || radius <= 0.0) return false;
    if (height_over(viewport.views.at[view].enter_plane, centre) < -2.0 * reach_of(particle, own) / metres)
        return false;

    float pixel = spread_at(depth) / viewport.focal;
    float coverage = square(min(radius / (pixel * least_radius), 1.0));
    float kept = clamp(coverage / least_coverage, EMITTER.least_kept, 1.0);
    if (own.luck >= kept) return false;
    vec3 motion = map_vector(eye_from_offset, particle.velocity) * own.streak_seconds;
    vec2 streak = (motion.xy + (is_orthographic() ? vec2(0) : centre.xy * motion.z / depth)) * vec2(1, -1) / pixel;
    float drawn_radius = max(radius / pixel, least_radius);
    mat2 axes = axes_of(own, drawn_radius, streak);
    sprite.centre = pixel_at(centre);
    sprite.image = image_of(EMITTER.material);
    // A dot is round, so it fills no corners.
    vec2 extent = sprite.image == none ? sqrt(axes[0] * axes[0] + axes[1] * axes[1]) : abs(axes[0]) + abs(axes[1]);
    if (!find_pixels(view, sprite.centre - extent, sprite.centre + extent, depth, pixels)) return false;

    vec2 slope = map_vector(eye_from_offset, side.plane.xyz).xy * vec2(1, -1) * (pixel * metres * metres);
    sprite.cut = vec3(slope * axes, side.plane.w);
    sprite.share_beyond = side.share_beyond;
    if (side.share_beyond == 0.0 && dot(abs(sprite.cut.xy), vec2(1)) + sprite.cut.z < 0.0) return false;
    mat2 rows = transpose(inverse(axes));
    sprite.own_from_pixel = vec4(rows[0], rows[1]);
    sprite.depth = depth;
    sprite.view = view;
    // It fades as it nears the eye, and sooner if it is a streak, which would cross the whole picture.
    const vec2 streaks_away = vec2(2, 4);
    vec2 fading = length(motion) * streaks_away + vec2(0, radius);
    float clear_of_the_eye = is_orthographic() ? 1.0 : ramp(fading.x, fading.y, depth - viewport.near);
    if (clear_of_the_eye == 0.0) return false;
    sprite.color = pack_halves(own.color * vec4(1, 1, 1, side.share * clear_of_the_eye * coverage / kept));
    sprite.flags = EMITTER.flags;
    sprite.order = particle.seed;
    sprite.soft = max(2.0 * radius * EMITTER.soft, 1e-9);
    sprite.frames = pack_pixel(EMITTER.frames);
    sprite.frame = own.frame;
    sprite.level = sprite.image == none ? 0.0 : level_for(sprite.image, 2.0 * drawn_radius * vec2(EMITTER.frames));
    sprite.lights = uvec4(0);
    return true;
}

// Every lane of the group calls this.
void add_sprites(bool wanted, Particle particle, Appearance own, Half side) {
    uvec2 views = wanted ? views_of(push.targets, particle.space) : uvec2(0);
    FOR(uint turn = 0u; turn < push.targets.most_views; ++turn) {
        Sprite sprite;
        uvec4 pixels = uvec4(0);
        bool shown = false;
        if (views.x + turn < views.y)
            shown = make_sprite(particle, own, side, push.targets.views.at[views.x + turn], sprite, pixels);
        uint place = append(list_sprites, shown, group_size, 0u);
        if (place != none) pass.sprites.at[place] = sprite;
        bin_splat(push.targets, place, pixels, sprite.depth);
    }
}

void main() {
    uint index = particle_of_lane();
    bool alive = index != none && push.tables.particles.at[index].space != none;
    Particle particle;
    Appearance own;
    Straddle straddle = Straddle(none, 0.0, vec3(0));
    if (alive) {
        particle = push.tables.particles.at[index];
        own = appearance_of(particle);
        alive = own.color.a > 0.0;
        straddle = find_straddle(particle, reach_of(particle, own));
    }
    bool straddles = alive && straddle.hatch != none;
    Half side = Half(vec4(0, 0, 0, 1), 1.0, 1.0);
    if (straddles) {
        vec3 normal = HATCH(straddle.hatch).normal;
        side = Half(vec4(normal, dot(normal, straddle.from_centre)), 1.0, 1.0 - straddle.share);
    }
    for (int half_number = 0; half_number < 2; ++half_number) {
        if (half_number == 1 && straddles) {
            carry_through(straddle.hatch, straddle.from_centre, particle);
            vec3 normal = HATCH(HATCH(straddle.hatch).partner).normal;
            side = Half(vec4(normal, -side.plane.w * HATCH(straddle.hatch).scale), straddle.share, 0.0);
        }
        add_sprites(half_number == 0 ? alive : straddles, particle, own, side);
    }
}
