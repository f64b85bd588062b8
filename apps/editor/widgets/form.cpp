#include "widgets/form.hpp"

#include "widgets/text.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QToolButton>

namespace fold::editor {
namespace {

/// A larger subject is judged mixed or not by this many. A change still reaches them all.
constexpr std::size_t most_compared = 200;
constexpr int label_width = 92;

/// A value to start from when an optional field with nothing to inherit is turned on.
Data first_value(const FieldInfo& field) {
    switch (field.type) {
    case FieldType::group: return Data::object();
    case FieldType::choice: return field.choices.front();
    case FieldType::vector3:
    case FieldType::color: return dvec3(1);
    default: return field.maximum <= 1 ? 0.5 : field.key == "range" ? 10 : 1;
    }
}

/// A texture is a group that is there when it has a path.
bool is_texture(const FieldInfo& field) {
    return field.type == FieldType::group && !field.optional && field.fields.front().type == FieldType::file;
}

bool applies(const FieldInfo& field, const Data& owner) {
    const FieldInfo::Condition& condition = field.condition;
    if (condition.key.empty()) return true;
    const Data value = owner[condition.key];
    const std::string text = value.text().value_or(value.to_json());
    return (std::ranges::find(condition.values, text) != condition.values.end()) != condition.unless;
}

bool is_plain_text(FieldType type) {
    return type == FieldType::text || type == FieldType::object || type == FieldType::link;
}

} // namespace

Form::Form(Document& document, std::span<const FieldInfo> fields, Subject subject)
    : document_(document), subject_(std::move(subject)), rows_(new QFormLayout(this)) {
    rows_->setContentsMargins(0, 0, 0, 0);
    rows_->setSpacing(3);
    for (const FieldInfo& field : fields)
        if (!field.rare) add_field(field);
    if (std::ranges::any_of(fields, &FieldInfo::rare)) {
        QToolButton* more = small_button(subject_.name + ".more", "", [this] {
            shows_rare_ = !shows_rare_;
            refresh();
        });
        shows_.emplace_back([this, more](const QList<Data>&) { more->setText(shows_rare_ ? "▾ Fewer" : "▸ More"); });
        rows_->addRow(more);
    }
    for (const FieldInfo& field : fields)
        if (field.rare) add_field(field);
    refresh();
}

void Form::refresh() {
    QList<Data> all;
    for (std::size_t index = 0; index < std::min(subject_.count, most_compared); ++index) all << subject_.read(index);
    for (const auto& show : shows_) show(all);
}

Data Form::in_effect(const FieldInfo& field, const Data& own) const {
    return own.is_null() ? subject_.inherited()[field.key] : own;
}

void Form::change(const FieldInfo& field, const Change& changed) {
    document_.edit_each("Set " + title_of(field.key).toStdString(), subject_.count, [&](std::size_t index) {
        const Data old = in_effect(field, subject_.read(index)[field.key]);
        return subject_.write(index, object_of({{field.key, changed(old)}}));
    });
    refresh();
}

void Form::set(const FieldInfo& field, const Data& value) {
    change(field, [&](const Data&) { return value; });
}

void Form::on_refresh(const FieldInfo& field, std::function<void(const Values&)> show) {
    shows_.emplace_back([this, &field, show = std::move(show)](const QList<Data>& all) {
        Values values;
        for (const Data& one : all) values << in_effect(field, one[field.key]);
        show(values);
    });
}

QString Form::name_of(const FieldInfo& field) const {
    return subject_.name + '.' + qt(field.key);
}

/// A rare field shows by itself once it is set.
void Form::add_field(const FieldInfo& field) {
    const int first = rows_->rowCount();
    const std::size_t first_show = shows_.size();
    add_row(field);
    const int end = rows_->rowCount();
    const std::vector own(shows_.begin() + static_cast<std::ptrdiff_t>(first_show), shows_.end());
    shows_.resize(first_show);
    shows_.emplace_back([this, &field, first, end, own, usual = data_from(field.default_json)](const QList<Data>& all) {
        const bool is_wanted = std::ranges::any_of(all, [&](const Data& one) {
            return applies(field, one) && (!field.rare || shows_rare_ || one[field.key] != usual);
        });
        // A group's own rows come and go by themselves.
        const int last = is_wanted && field.type == FieldType::group ? first + 1 : end;
        for (int row = first; row < last; ++row) rows_->setRowVisible(row, is_wanted);
        if (!is_wanted) return;
        for (const auto& show : own) show(all);
    });
}

void Form::add_row(const FieldInfo& field) {
    if (field.type == FieldType::graph) return;
    if (field.type == FieldType::list) return add_list(field);
    if (is_texture(field)) {
        auto* path = new Form(document_, std::span(field.fields).first(1), subject_of(field));
        auto* label = static_cast<QLabel*>(path->rows_->itemAt(0, QFormLayout::LabelRole)->widget());
        label->setText(title_of(field.key).replace(" texture", " map"));
        shows_.emplace_back([path](const QList<Data>&) { path->refresh(); });
        rows_->addRow(path);
    } else {
        QWidget* editor = editor_for(field);
        if (editor == nullptr) return add_data(field);
        editor->setToolTip(tool_tip(qt(field.description)));
        rows_->addRow(label_for(field, editor), editor);
    }
    if (field.type == FieldType::group) add_members(field);
}

Subject Form::subject_of(const FieldInfo& group) const {
    const std::string key(group.key);
    return {.name = name_of(group),
            .count = subject_.count,
            .read = [this, key](std::size_t index) { return subject_.read(index)[key]; },
            .write =
                [this, key](std::size_t index, const Data& patch) {
                    return subject_.write(index, object_of({{key, patch}}));
                }};
}

/// A group's own rows are made when they are first shown: most of a material's textures never are.
void Form::add_members(const FieldInfo& field) {
    auto* holder = new QWidget;
    (new QVBoxLayout(holder))->setContentsMargins(14, 0, 0, 4);
    rows_->addRow(holder);
    shows_.emplace_back([this, &field, holder, members = static_cast<Form*>(nullptr)](const QList<Data>& all) mutable {
        const bool present = std::all_of(all.begin(), all.end(), [&](const Data& one) {
            const Data group = one[field.key];
            return is_texture(field) ? !text_of(group["path"]).isEmpty() : group.is_object();
        });
        if (present && members == nullptr) {
            members =
                new Form(document_, std::span(field.fields).subspan(is_texture(field) ? 1 : 0), subject_of(field));
            holder->layout()->addWidget(members);
        }
        if (present) members->refresh();
        rows_->setRowVisible(holder, present);
    });
}

QWidget* Form::label_for(const FieldInfo& field, QWidget* editor) {
    const QString title = title_of(field.key).replace(" degrees", " (°)");
    if (!field.optional) {
        QLabel* label = plain_label(title);
        label->setFixedWidth(label_width);
        label->setWordWrap(true);
        label->setToolTip(tool_tip(qt(field.description)));
        return label;
    }
    auto* box = new QCheckBox(title);
    box->setObjectName(name_of(field) + ".set");
    box->setMinimumWidth(label_width);
    box->setToolTip(tool_tip(qt(field.description) + " Unticked, it is not set here."));
    connect(box, &QCheckBox::clicked, this, [this, &field](bool on) {
        change(field, [&](const Data& old) { return !on ? Data() : old.is_null() ? first_value(field) : old; });
    });
    shows_.emplace_back([&field, box, editor](const QList<Data>& all) {
        const auto is_set = [&](const Data& one) { return !one[field.key].is_null(); };
        box->setChecked(std::all_of(all.begin(), all.end(), is_set));
        editor->setEnabled(box->isChecked());
    });
    return box;
}

QWidget* Form::editor_for(const FieldInfo& field) {
    switch (field.type) {
    case FieldType::boolean: return check_box(field);
    case FieldType::integer:
    case FieldType::number: return number(field, -1);
    case FieldType::vector2: return numbers(field, 2);
    case FieldType::vector3: return numbers(field, 3);
    case FieldType::color: return numbers(field, 3, swatch(field));
    case FieldType::color_alpha: return numbers(field, 4, swatch(field));
    case FieldType::choice:
    case FieldType::material: return choice(field);
    case FieldType::file: return file(field);
    case FieldType::group: return new QWidget;
    default: return is_plain_text(field.type) ? text(field) : nullptr;
    }
}

} // namespace fold::editor
