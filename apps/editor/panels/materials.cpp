#include "panels/materials.hpp"

#include "widgets/text.hpp"

#include <foldspace/editing/building.hpp>

#include <QApplication>
#include <QBoxLayout>
#include <QComboBox>
#include <QInputDialog>
#include <QScrollArea>
#include <QToolButton>

namespace fold::editor {
namespace {

std::string selected_material(Document& document) {
    const Scene& scene = document.scene();
    if (const auto face = document.face())
        if (std::string own = editing::look_of_face(scene, *face).material; !own.empty()) return own;
    if (const auto* brush = scene.get<Brush>(document.current())) return brush->material;
    const auto* mesh = scene.get<Primitive>(document.current());
    return mesh != nullptr ? mesh->material : "";
}

} // namespace

Materials::Materials(Document& document) : document_(document), names_(new QComboBox), page_(new QScrollArea) {
    names_->setObjectName("material");
    names_->setPlaceholderText("No materials yet");
    names_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(names_, &QComboBox::textActivated, this,
            [this](const QString& name) { show_material(name.toStdString()); });
    page_->setWidgetResizable(true);
    page_->setFrameShape(QFrame::NoFrame);
    page_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* buttons = new QHBoxLayout;
    const auto add_button = [&](const QString& text, const char* tip, bool needs_material,
                                const std::function<void()>& action) {
        auto* button = new QToolButton;
        button->setObjectName("material." + text.toLower());
        button->setText(text);
        button->setToolTip(tip);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(button, &QToolButton::clicked, this, [this, needs_material, action] {
            if (needs_material && name_.empty()) return document_.say("Make a material first, with New.", true);
            action();
        });
        buttons->addWidget(button);
    };
    add_button("New", "Add a material, and give it to the selection", false, [this] { add(); });
    add_button("Assign", "Give this material to the selection", true,
               [this] { document_.done(editing::assign_material(document_.scene(), document_.selection(), name_)); });
    add_button("Graph", "Edit this material's graph", true, [this] { graph_wanted(); });
    add_button("Delete", "Delete this material", true, [this] { remove(); });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 4, 2, 0);
    layout->setSpacing(4);
    layout->addWidget(names_);
    layout->addLayout(buttons);
    layout->addWidget(page_);

    soon_.setSingleShot(true);
    soon_.callOnTimeout([this] { catch_up(); });
    document.listen([this](const Document::Update& update) {
        follow_selection_ |= update.selection;
        if ((update.state || update.selection) && document_.is_editing()) soon_.start(0);
    });
}

void Materials::catch_up() {
    // A dialog's loop may be running inside the form.
    if (QApplication::activeModalWidget() != nullptr) return soon_.start(100);
    QStringList names;
    for (const std::string& name : document_.level().own_materials()) names << qt(name);
    names_->clear();
    names_->addItems(names);

    std::string wanted = names.contains(qt(name_)) ? name_ : names.value(0).toStdString();
    if (const std::string own = selected_material(document_);
        std::exchange(follow_selection_, false) && names.contains(qt(own)))
        wanted = own;
    show_material(wanted);
}

void Materials::show_material(const std::string& name) {
    names_->setCurrentText(qt(name));
    name_ = name;
    shown(name);
    if (name.empty()) {
        form_ = nullptr;
        return page_->setWidget(new QWidget);
    }
    if (form_ != nullptr) return form_->refresh();

    form_ = new Form(
        document_, material_fields(),
        {.name = "material",
         .read = [this](std::size_t) { return data_from(material_json(document_.scene(), name_).value_or("{}")); },
         .write = [this](std::size_t,
                         const Data& patch) { return set_material_json(document_.scene(), name_, patch.to_json()); }});
    form_->setContentsMargins(0, 0, 4, 4);
    page_->setWidget(form_);
}

void Materials::add() {
    const QString wanted = QInputDialog::getText(this, "New Material", "Name", QLineEdit::Normal, "material").trimmed();
    if (wanted.isEmpty()) return;
    document_.edit("Add Material", [&] {
        return editing::add_material(document_.scene(), wanted.toStdString()).map([&](const std::string& name) {
            name_ = name;
            // With nothing selected that takes one, the material is only added.
            (void)editing::assign_material(document_.scene(), document_.selection(), name);
        });
    });
}

void Materials::remove() {
    document_.edit("Delete Material", [&] {
        document_.scene().remove_material(name_);
        return Result<>();
    });
}

} // namespace fold::editor
