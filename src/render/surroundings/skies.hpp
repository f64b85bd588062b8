#pragma once

#include "render/common/loading.hpp"
#include "render/lighting/zones.hpp"
#include "render/surroundings/panoramas.hpp"

#include <set>

namespace fold::render {

/// Every space's sky. Intensity and the turn about +Y are applied where a sky is read, so skies that differ only in
/// those share their images.
class Skies {
public:
    static constexpr std::size_t max_skies = 256;

    /// Images are sent as soon as a space names them, so that the first sight of one costs nothing.
    void update(const Recording& recording, const Scene& scene, bool environments_changed, Loading& loading);

    /// Starts a picture. The skies that it describes stay until the next.
    void begin();
    /// Fills in the sky's part of an outlook, and returns its dome. A space with no sky has none.
    std::optional<shader::Dome> describe(const Recording& recording, Zones& zones, SpaceId space,
                                         shader::Outlook& outlook);
    /// Images that an update did not wait for. Their spaces have their background and ambient light meanwhile.
    std::size_t pending() const { return arriving_.size(); }
    bool over_budget() const { return over_budget_; }

private:
    /// An image, or else the sun's elevation, the haze and the ground's colour.
    using Key = std::tuple<const HdrImage*, std::array<double, 5>>;
    struct Kept {
        std::shared_ptr<const HdrImage> source;
        Panorama panorama;
        std::uint64_t used = 0;
    };

    struct Arriving {
        explicit Arriving(std::function<PackedPanorama()> pack) : packing(std::move(pack)) {}

        BackgroundJob<PackedPanorama> packing;
        std::optional<PanoramaUpload> upload;
    };

    bool make_room();
    const Panorama* image(const Recording& recording, const std::shared_ptr<const HdrImage>& source, Loading& loading);
    const Panorama* atmosphere(const Recording& recording, SpaceId space, const Sky& sky, double elevation);

    std::map<Key, Kept> kept_;
    std::map<std::shared_ptr<const HdrImage>, Arriving> arriving_;
    Loading loading_; ///< As the last update, but with nothing to spare.
    std::map<SpaceId, Key> last_atmosphere_;
    std::set<SpaceId> sunned_; ///< The spaces that have a directional light, even a dark one.
    std::optional<std::uint64_t> lights_version_;
    std::uint64_t picture_ = 0;
    bool over_budget_ = false;
};

} // namespace fold::render
