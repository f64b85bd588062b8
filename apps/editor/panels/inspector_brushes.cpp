// The parts of the inspector that know of brushes' faces and models' nodes.
#include "panels/inspector.hpp"

#include "widgets/text.hpp"

#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace fold::editor {
namespace {

constexpr std::size_t most_nodes_listed = 200;

/// Those of a brush's face that say how it looks, and not which it is.
std::span<const FieldInfo> face_fields() {
    static const std::vector<FieldInfo> fields = [] {
        const ComponentInfo& brush = *std::ranges::find(component_kinds(), "brush", &ComponentInfo::key);
        std::vector<FieldInfo> kept = std::ranges::find(brush.fields, "faces", &FieldInfo::key)->fields.front().fields;
        std::erase_if(kept, [](const FieldInfo& field) {
            return field.optional || field.key == "normal" || field.key == "inner";
        });
        for (FieldInfo& field : kept) field.rare = false;
        return kept;
    }();
    return fields;
}

Data json_of_face(const BrushFace& look) {
    return object_of({{"material", look.material},
                      {"drawn", look.drawn},
                      {"offset", Data::list({look.offset.x, look.offset.y})},
                      {"scale", Data::list({look.scale.x, look.scale.y})},
                      {"rotation_degrees", look.rotation_degrees}});
}

BrushFace patched_face(BrushFace look, const Data& patch) {
    const auto pair = [&](const char* key) { return dvec2(number_of(patch[key][0]), number_of(patch[key][1])); };
    look.material = patch["material"].text().value_or(look.material);
    look.drawn = patch["drawn"].boolean().value_or(look.drawn);
    if (has_member(patch, "offset")) look.offset = pair("offset");
    if (has_member(patch, "scale")) look.scale = pair("scale");
    look.rotation_degrees = patch["rotation_degrees"].number().value_or(look.rotation_degrees);
    return look;
}

} // namespace

void Inspector::add_face(const editing::FaceId& face) {
    add_heading("Face");
    const auto look = [this, face] { return editing::look_of_face(document_.scene(), face); };
    add_form(face_fields(), {.name = "face",
                             .read = [look](std::size_t) { return json_of_face(look()); },
                             .write =
                                 [this, face, look](std::size_t, const Data& patch) {
                                     return editing::set_face_look(document_.scene(), face,
                                                                   patched_face(look(), patch));
                                 }});
    auto* row = new QHBoxLayout;
    const auto add = [&](const QString& text, const char* tip, const std::function<Result<>()>& edit) {
        QToolButton* button = small_button("face." + text.toLower(), text, [this, edit] { document_.done(edit()); });
        button->setAutoRaise(false);
        button->setToolTip(tip);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        row->addWidget(button);
    };
    const auto aligning = [&](editing::TextureFit fit) {
        return [this, face, fit] { return editing::align_texture(document_.scene(), face, fit); };
    };
    add("Level", "Lay the texture level, lined up with its neighbours'", aligning(editing::TextureFit::level));
    add("Corner", "Start the texture at the face's upper left", aligning(editing::TextureFit::corner));
    add("Fill", "Stretch one repeat over the face", aligning(editing::TextureFit::fill));
    add("Turn", "Turn the texture by a quarter", [this, face, look] {
        BrushFace turned = look();
        turned.rotation_degrees = std::fmod(turned.rotation_degrees + 90, 360);
        return editing::set_face_look(document_.scene(), face, turned);
    });
    column_->addLayout(row);
}

void Inspector::add_node_menu(ObjectId object) {
    auto* button = new QPushButton("Show or Hide Nodes");
    button->setObjectName("model.nodes");
    auto* menu = new QMenu(button);
    connect(menu, &QMenu::aboutToShow, this, [this, menu, object] {
        menu->clear();
        const auto* shown = document_.scene().get<ModelInstance>(object);
        for (std::size_t at = 0;
             shown != nullptr && shown->model && at < std::min(shown->model->nodes.size(), most_nodes_listed); ++at) {
            const std::string& name = shown->model->nodes[at].name;
            if (name.empty()) continue;
            QAction* action = menu->addAction(menu_text(qt(name)), this, [this, object, name] {
                ModelInstance changed = *document_.scene().get<ModelInstance>(object);
                if (std::erase(changed.hidden, name) == 0) changed.hidden.push_back(name);
                document_.edit("Show or Hide Node", [&] { return document_.scene().set(object, changed); });
            });
            action->setCheckable(true);
            action->setChecked(std::ranges::find(shown->hidden, name) == shown->hidden.end());
        }
        if (menu->isEmpty()) menu->addAction("No node has a name")->setEnabled(false);
    });
    button->setMenu(menu);
    column_->addWidget(button);
}

} // namespace fold::editor
