#include "panels/inspector.hpp"

#include "widgets/data_editor.hpp"
#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace fold::editor {
namespace {

/// Of a larger selection, this many say which components there are.
constexpr std::size_t most_surveyed = 200;

/// The first two are for one object only.
std::span<const FieldInfo> object_fields() {
    static const std::vector<FieldInfo> fields{
        {"id", FieldType::text, "Unique in the level."},
        {"name", FieldType::text, "A label for people."},
        {"visible", FieldType::boolean, "A hidden object is out of the world, with its lights, portals and colliders."},
        {"position", FieldType::vector3, "Metres along X, Y and Z, relative to the parent."},
        {"rotation", FieldType::vector3, "Degrees about X, Y and Z."},
        {"scale", FieldType::vector3, "Along the object's own X, Y and Z."}};
    return fields;
}

Data read_object(const Scene& scene, ObjectId object) {
    if (!scene.contains(object)) return {};
    const Transform& transform = scene.transform(object);
    return object_of({{"id", std::string(scene.id(object))},
                      {"name", std::string(scene.name(object))},
                      {"visible", scene.visible(object) || editing::is_concealed(scene, object)},
                      {"position", transform.position},
                      {"rotation", degrees_from_rotation(transform.rotation)},
                      {"scale", transform.scale}});
}

Result<> write_object(Scene& scene, ObjectId object, const Data& patch) {
    if (!scene.contains(object)) return {};
    if (patch["id"].text()) return rename(scene, object, *patch["id"].text());
    if (patch["name"].text()) return scene.set_name(object, *patch["name"].text());
    if (patch["visible"].boolean()) editing::set_concealed(scene, object, false);
    if (patch["visible"].boolean()) return scene.set_visible(object, *patch["visible"].boolean());
    Transform transform = scene.transform(object);
    if (patch["position"].vector3()) transform.position = *patch["position"].vector3();
    if (patch["rotation"].vector3()) transform.rotation = rotation_from_degrees(*patch["rotation"].vector3());
    if (patch["scale"].vector3()) transform.scale = *patch["scale"].vector3();
    return scene.set_transform(object, transform);
}

Data inherited_by(const Scene& scene, ObjectId owner) {
    const bool is_space = scene.get<Space>(owner) != nullptr;
    const Environment environment = scene.environment(is_space ? SpaceId{*scene.own_frame(owner)} : SpaceId{});
    return object_of({{"background", dvec3(environment.background)},
                      {"ambient", dvec3(environment.ambient)},
                      {"gravity", dvec3(environment.gravity)},
                      {"reverb", environment.reverb}});
}

} // namespace

Inspector::Inspector(Document& document) : document_(document) {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // Later, since a change may come from a widget that a rebuild would delete.
    soon_.setSingleShot(true);
    soon_.callOnTimeout([this] { catch_up(); });
    document.listen([this](const Document::Update& update) {
        if (update.replaced) shape_.reset();
        if (update.content || update.selection || update.problems || update.space) soon_.start(0);
    });
}

Inspector::Shape Inspector::shape_now() const {
    Shape shape{.objects = document_.selection(), .face = document_.face(), .script = script_shape()};
    if (shape.objects.empty()) shape.space = document_.space();
    const auto surveyed = std::span(shape.objects).first(std::min(shape.objects.size(), most_surveyed));
    for (const ComponentInfo& kind : component_kinds()) {
        const auto has = [&](ObjectId object) { return component_json(document_.scene(), object, kind.key); };
        if (!surveyed.empty() && std::all_of(surveyed.begin(), surveyed.end(), has)) shape.components.push_back(&kind);
    }
    for (const Problem* problem : document_.problems_of(document_.current())) shape.problems << qt(to_string(*problem));
    return shape;
}

void Inspector::catch_up() {
    // A dialog's loop may be running inside one of the widgets.
    if (QApplication::activeModalWidget() != nullptr) return soon_.start(100);
    Shape shape = shape_now();
    if (shape == shape_) {
        for (const auto& refresh : refreshes_) refresh();
        return;
    }
    // What is half typed belongs to the objects that were shown.
    if (QWidget* focus = QApplication::focusWidget(); isAncestorOf(focus)) focus->clearFocus();
    shape_ = std::move(shape);
    rebuild();
}

void Inspector::rebuild() {
    refreshes_.clear();
    auto* page = new QWidget;
    column_ = new QVBoxLayout(page);
    column_->setContentsMargins(6, 4, 6, 4);
    column_->setSpacing(4);
    Scene& scene = document_.scene();
    const std::vector<ObjectId>& objects = shape_->objects;
    read_only_ =
        std::any_of(objects.begin(), objects.end(), [&](ObjectId object) { return scene.instance_of(object); });

    if (objects.empty()) {
        add_level();
        add_environment();
    } else {
        add_problems();
        if (read_only_) add_button("Read-only here: Edit in Place", instance_file_wanted);
        if (objects.size() > 1) add_heading(QString("%L1 objects").arg(objects.size()));
        add_form(object_fields().subspan(objects.size() > 1 ? 2 : 0),
                 {.name = "object",
                  .count = objects.size(),
                  .read = [this, objects](std::size_t index) { return read_object(document_.scene(), objects[index]); },
                  .write =
                      [this, objects](std::size_t index, const Data& patch) {
                          return write_object(document_.scene(), objects[index], patch);
                      }});
        if (shape_->face) add_face(*shape_->face);
        for (const ComponentInfo* kind : shape_->components) add_component(*kind);
        if (!read_only_) add_component_menu();
    }
    column_->addStretch();
    if (QWidget* old = takeWidget()) old->deleteLater();
    setWidget(page);
}

void Inspector::add_level() {
    add_heading("Level");
    auto* bounce = new QCheckBox("Light bounces");
    bounce->setObjectName("level.bounce");
    bounce->setToolTip(tool_tip("Surfaces are lit by all that they can see, through openings too."));
    connect(bounce, &QCheckBox::clicked, this, [this](bool on) {
        document_.edit("Set bounce", [&]() -> Result<> {
            document_.scene().set_bounces(on);
            return {};
        });
    });
    column_->addWidget(bounce, 0, Qt::AlignLeft);
    refreshes_.emplace_back([this, bounce] { bounce->setChecked(document_.scene().bounces()); })();
}

void Inspector::add_environment() {
    const ObjectId owner = document_.scene().frame_owner(shape_->space.slot);
    add_heading("Environment of " + (owner ? label_of(document_.scene(), owner) : "the root space"));
    read_only_ = owner && document_.scene().instance_of(owner);
    const auto read = [this, owner](std::size_t) {
        const Scene& scene = document_.scene();
        return data_from(owner ? component_json(scene, owner, "space").value_or("{}") : environment_json(scene));
    };
    const auto write = [this, owner](std::size_t, const Data& patch) {
        const std::string json = patch.to_json();
        return owner ? set_component_json(document_.scene(), owner, "space", json)
                     : set_environment_json(document_.scene(), json);
    };
    add_form(environment_fields(),
             {"environment", 1, read, write, [this, owner] { return inherited_by(document_.scene(), owner); }});
}

void Inspector::add_heading(const QString& title, const ComponentInfo* removable) {
    auto* bar = new QWidget;
    bar->setAutoFillBackground(true);
    bar->setBackgroundRole(QPalette::Button);
    bar->setFixedHeight(fontMetrics().height() + 8);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(6, 0, 0, 0);
    QLabel* label = plain_label(title);
    QFont bold = label->font();
    bold.setBold(true);
    label->setFont(bold);
    row->addWidget(label, 1);
    column_->addWidget(bar);
    if (removable == nullptr || read_only_) return;

    label->setToolTip(tool_tip(qt(removable->description)));
    auto* remove = new QToolButton;
    remove->setObjectName(qt(removable->key) + ".remove");
    remove->setText("✕");
    remove->setToolTip("Remove this component");
    remove->setAutoRaise(true);
    row->addWidget(remove);
    connect(remove, &QToolButton::clicked, this, [this, removable] {
        edit_each("Remove Component",
                  [&](ObjectId object) { return remove_component(document_.scene(), object, removable->key); });
    });
}

void Inspector::add_button(const QString& text, const std::function<void()>& action) {
    auto* button = new QPushButton(menu_text(text));
    button->setObjectName(text);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(button, &QPushButton::clicked, this, action);
    column_->addWidget(button);
}

void Inspector::add_form(std::span<const FieldInfo> fields, Subject subject) {
    auto* form = new Form(document_, fields, std::move(subject));
    form->setEnabled(!read_only_);
    refreshes_.emplace_back([form] { form->refresh(); });
    column_->addWidget(form);
}

void Inspector::add_problems() {
    for (const Problem* problem : document_.problems_of(document_.current())) {
        QLabel* label = plain_label("⚠ " + qt(problem->message + " " + problem->cure));
        label->setObjectName("problem");
        label->setWordWrap(true);
        QPalette colors = label->palette();
        colors.setColor(QPalette::WindowText, problem->severity == Severity::error ? error_color : warning_color);
        label->setPalette(colors);
        column_->addWidget(label);
        if (const auto fix = quick_fix_label(document_.scene(), *problem))
            add_button(qt(*fix), [this, fixed = *problem] { document_.done(quick_fix(document_.scene(), fixed)); });
    }
}

void Inspector::add_component(const ComponentInfo& kind) {
    add_heading(title_of(kind.key), &kind);
    const std::vector<ObjectId>& objects = shape_->objects;
    const auto json_of = [this, &kind](ObjectId object) {
        return data_from(component_json(document_.scene(), object, kind.key).value_or("{}"));
    };
    if (kind.free_form) {
        auto* editor = new DataEditor(qt(kind.key), DataEditor::Holds::anything, [this, &kind](const Data& value) {
            edit_each("Set Data", [&](ObjectId object) {
                return set_component_json(document_.scene(), object, kind.key, value.to_json());
            });
        });
        editor->setEnabled(!read_only_);
        refreshes_.emplace_back([editor, json_of, shown = objects.back()] { editor->show_value(json_of(shown)); })();
        return column_->addWidget(editor);
    }
    Subject subject{.name = qt(kind.key),
                    .count = objects.size(),
                    .read = [json_of, objects](std::size_t index) { return json_of(objects[index]); },
                    .write = [this, &kind, objects](std::size_t index, const Data& patch) -> Result<> {
                        if (!component_json(document_.scene(), objects[index], kind.key)) return {};
                        // These two also keep a brush's floor, doors and textures where they are.
                        if (kind.key == "brush" && patch["size"].vector3())
                            return editing::resize_brush(document_.scene(), objects[index], *patch["size"].vector3());
                        if (kind.key == "brush" && patch["lock_textures"].boolean())
                            return editing::lock_textures(document_.scene(), objects[index],
                                                          *patch["lock_textures"].boolean());
                        return set_component_json(document_.scene(), objects[index], kind.key, patch.to_json());
                    }};
    if (kind.key == "space")
        subject.inherited = [this, owner = objects.back()] { return inherited_by(document_.scene(), owner); };
    if (kind.key == "script") return add_script(kind, subject);
    add_form(kind.fields, std::move(subject));
    if (kind.key == "portal") add_button("Go to Partner", partner_wanted);
    if (kind.key == "model" && objects.size() == 1 && !read_only_) add_node_menu(objects.front());
    if (kind.key == "level") add_button("Edit in Place", instance_file_wanted);
}

void Inspector::add_component_menu() {
    auto* button = new QPushButton("Add Component");
    button->setObjectName("add-component");
    auto* menu = new QMenu(button);
    menu->setToolTipsVisible(true);
    for (const ComponentInfo& kind : component_kinds()) {
        if (std::count(shape_->components.begin(), shape_->components.end(), &kind) != 0) continue;
        QAction* action = menu->addAction(title_of(kind.key), this, [this, &kind] {
            edit_each("Add Component", [&](ObjectId object) -> Result<> {
                Scene& scene = document_.scene();
                if (component_json(scene, object, kind.key)) return {};
                if (kind.key == "space") return make_space(scene, object).map([](const Edited&) {});
                return set_component_json(scene, object, kind.key, "{}");
            });
        });
        action->setToolTip(tool_tip(qt(kind.description)));
    }
    button->setMenu(menu);
    column_->addSpacing(4);
    column_->addWidget(button);
}

void Inspector::edit_each(const std::string& label, const std::function<Result<>(ObjectId)>& edit) {
    if (!shape_) return;
    document_.edit_each(label, shape_->objects.size(), [&](std::size_t index) { return edit(shape_->objects[index]); });
    soon_.start(0);
}

} // namespace fold::editor
