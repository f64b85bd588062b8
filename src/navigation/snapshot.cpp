#include "navigation/snapshot.hpp"

#include "navigation/state.hpp"
#include "scene/archive.hpp"

namespace fold {
namespace navigation {

struct SavedAgent {
    ObjectId object;
    RuntimePose running;
    std::optional<Errand> errand; ///< None for one that has retired.
    bool rerouted = false;        ///< A portal has changed since it planned.
};

} // namespace navigation

template <class Archive>
void saved_fields(Archive& field, PathPoint& point) {
    field("place", point.place);
    field("enters", point.enters);
    field("ground", point.ground);
}

template <class Archive>
void saved_fields(Archive& field, navigation::Errand& errand) {
    field("ahead", errand.ahead);
    field("remaining", errand.remaining);
    field("ground", errand.ground);
    field("last_space_from_ground", errand.last_space_from_ground);
    field("shown", errand.shown);
    field("since_plan", errand.since_plan);
    field("tile_budget", errand.tile_budget);
    field("unfinished_tries", errand.unfinished_tries);
    field("planned_target", errand.planned_target);
    field("falling", errand.falling);
    field("velocity", errand.velocity);
    field("strayed", errand.strayed);
    field("arrived", errand.arrived);
    field("keeps_left", errand.keeps_left);
    field("blocker", errand.blocker);
    field("waited", errand.waited);
    field("squeezing", errand.squeezing);
}

template <class Archive>
void saved_fields(Archive& field, navigation::SavedAgent& agent) {
    field("object", agent.object);
    field("running", agent.running);
    field.if_present("errand", agent.errand);
    field("rerouted", agent.rerouted);
}

Json navigation::write_agents(const Agents& agents, const Scene& scene) {
    std::vector<SavedAgent> saved;
    for (const auto& [object, errand] : agents.state().errands)
        if (const RuntimePose* running = scene.runtime_pose(object))
            saved.push_back({object, *running, errand, errand.planned_portals != scene.version<Portal>()});
    for (const ObjectId object : agents.state().retired)
        if (const RuntimePose* running = scene.runtime_pose(object)) saved.push_back({object, *running});
    std::ranges::sort(saved, {}, [&](const SavedAgent& agent) -> const std::string& { return scene.id(agent.object); });
    return SaveWriter{scene}.write(saved);
}

std::function<void(Agents&, Scene&)> navigation::read_agents(const JsonField& saved, const Scene& scene) {
    std::vector<SavedAgent> list;
    SaveReader{scene, saved}.read(saved, list);
    return [list = std::move(list)](Agents& agents, Scene& running_scene) {
        Agents::State& state = agents.state();
        state.scene = running_scene.identity();
        std::vector<const SavedAgent*> posed;
        for (const SavedAgent& agent : list)
            if (running_scene.set_runtime_pose(agent.object, agent.running)) posed.push_back(&agent);
        for (const SavedAgent* agent : posed) {
            if (!agent->errand) {
                state.retired.insert(agent->object);
                continue;
            }
            Errand& errand = state.errands[agent->object] = *agent->errand;
            errand.planned_portals = running_scene.version<Portal>() - (agent->rerouted ? 1 : 0);
        }
    };
}

} // namespace fold
