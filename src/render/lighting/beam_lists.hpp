#pragma once

#include "render/common/tables.hpp"
#include "render/lighting/emitters.hpp"

namespace fold::render {

/// The tables of beams that the shaders read: each zone's beams in groups of neighbours, with their gates and
/// stretches. A light that has only moved is mostly written over its old records, and only those are sent.
class BeamLists {
public:
    /// Lays out the lights' arrivals anew, and notes in each zone where its groups are.
    void build(std::span<Emitter* const> lights, std::span<shader::Zone> zones);
    /// Takes the new arrivals of one of the lights, by its index. Returns false if they do not fit where the old were.
    bool replace(std::size_t light, const Arrivals& arrivals);
    /// Sends what has changed, and fills in the addresses.
    void send(const Recording& recording, shader::LightTables& tables);

    std::size_t beam_count() const { return beams_.records.size(); }
    bool any_shadows() const { return !stretches_.records.empty(); }

private:
    template <class Record>
    struct Mirrored {
        void write(std::size_t first, std::span<const Record> values);
        void mark(std::size_t first, std::size_t end);
        std::uint64_t send(const Recording& recording);

        std::vector<Record> records;
        std::size_t first_unsent = 0;
        std::size_t end_of_unsent = 0;
        Store store;
    };
    /// Where one light's records start. The last entry is where they all end.
    struct Firsts {
        uint arrival;
        uint gate;
        uint stretch;
    };
    /// Where an arrival is listed.
    struct Seat {
        uint zone;
        uint beam;
        uint group;
    };
    struct Unseated {
        shader::Beam beam;
        uint arrival;
        std::uint64_t place = 0; ///< Along a curve through the zone.
    };

    static shader::Beam offset_by(shader::Beam beam, const Firsts& firsts);
    void add_groups(std::span<Unseated> own, shader::Zone& zone);
    void seat(std::span<const Unseated> sorted);
    void fit_ball(uint group);

    std::vector<Firsts> firsts_;
    std::vector<Seat> seats_;
    Mirrored<shader::Beam> beams_;
    Mirrored<shader::BeamGroup> groups_;
    Mirrored<shader::Gate> gates_;
    Mirrored<shader::Projection> stretches_;
};

} // namespace fold::render
