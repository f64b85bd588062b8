#include "widgets/data_editor.hpp"

#include "widgets/text.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace fold::editor {
namespace {

/// Widgets are slow to make. The rest of a longer list or object is kept, and not shown.
constexpr std::size_t most_data_rows = 100;
constexpr int key_width = 92;

bool is_vector(const Data& value) {
    if (value.size() < 2 || value.size() > 4) return false;
    for (std::size_t part = 0; part < value.size(); ++part)
        if (!value[part].number()) return false;
    return true;
}

bool has_rows(const Data& value) {
    return value.is_object() || (value.is_list() && !is_vector(value));
}

std::string unused_key(const Data& object) {
    std::string key = "name";
    for (int number = 2; has_member(object, key); ++number) key = "name" + std::to_string(number);
    return key;
}

} // namespace

DataEditor::DataEditor(QString name, Holds holds, std::function<void(const Data&)> changed)
    : name_(std::move(name)), holds_(holds),
      changed_([changed = std::move(changed)](const std::optional<Data>& value) { changed(value.value_or(Data())); }) {
    (new QVBoxLayout(this))->setContentsMargins(0, 0, 0, 0);
}

void DataEditor::show_value(const Data& value) {
    if (rows_ != nullptr && value == shown_) return;
    shown_ = value;
    // The change may have come from one of the old rows.
    if (rows_ != nullptr) retire(rows_);
    const bool is_plain = !has_rows(value) && !value.is_null();
    rows_ = is_plain ? value_editor(value, name_, changed_) : rows_for(value, name_, changed_);
    layout()->addWidget(rows_);
}

void DataEditor::revert() {
    retire(std::exchange(rows_, nullptr));
    show_value(shown_);
}

QWidget* DataEditor::rows_for(const Data& holder, const QString& name, const Setter& set) {
    auto* rows = new QWidget;
    auto* column = new QVBoxLayout(rows);
    column->setContentsMargins(name == name_ ? 0 : 14, 0, 0, 0);
    column->setSpacing(2);
    const std::vector<std::string> keys = holder.keys();
    const std::size_t rows_shown = std::min(holder.size(), most_data_rows);
    for (std::size_t index = 0; holder.is_list() && index < rows_shown; ++index)
        add_row(*column, plain_label(QString::number(index + 1)), holder[index], QString("%1.%2").arg(name).arg(index),
                [=](const std::optional<Data>& value) { set(with_item(holder, index, value)); });
    for (const std::string& key : std::span(keys).first(std::min(keys.size(), rows_shown))) {
        QLineEdit* label = line_editor(name + '.' + qt(key) + ".key", [=, this](const QString& typed) {
            if (typed.isEmpty() || has_member(holder, typed.toStdString())) return revert();
            set(with_member(with_member(holder, key, std::nullopt), typed.toStdString(), holder[key]));
        });
        show_text(label, qt(key));
        add_row(*column, label, holder[key], name + '.' + qt(key),
                [=](const std::optional<Data>& value) { set(with_member(holder, key, value)); });
    }
    if (const std::size_t more = holder.size() - rows_shown; more > 0)
        column->addWidget(plain_label(QString("and %L1 more").arg(more)));
    const Setter add = [=](const std::optional<Data>& value) {
        set(holder.is_list() ? with_item(holder, holder.size(), value)
                             : with_member(holder, unused_key(holder), value));
    };
    column->addWidget(add_button(name + ".add", add), 0, Qt::AlignLeft);
    return rows;
}

void DataEditor::add_row(QVBoxLayout& column, QWidget* label, const Data& value, const QString& name,
                         const Setter& set) {
    auto* row = new QHBoxLayout;
    label->setFixedWidth(key_width);
    row->addWidget(label);
    row->addWidget(has_rows(value) ? new QWidget : value_editor(value, name, set), 1);
    row->addWidget(small_button(name + ".remove", "✕", [set] { set(std::nullopt); }));
    column.addLayout(row);
    if (has_rows(value)) column.addWidget(rows_for(value, name, set));
}

QWidget* DataEditor::value_editor(const Data& value, const QString& name, const Setter& set) {
    if (value.boolean()) {
        auto* box = new QCheckBox;
        box->setObjectName(name);
        box->setChecked(*value.boolean());
        connect(box, &QCheckBox::clicked, this, [set](bool on) { set(on); });
        return box;
    }
    if (value.is_list()) {
        auto* parts = new QWidget;
        auto* row = new QHBoxLayout(parts);
        row->setContentsMargins(0, 0, 0, 0);
        row->setSpacing(2);
        for (std::size_t part = 0; part < value.size(); ++part)
            row->addWidget(
                value_editor(value[part], QString("%1.%2").arg(name).arg(part),
                             [=](const std::optional<Data>& number) { set(with_item(value, part, number)); }));
        return parts;
    }
    QLineEdit* editor = line_editor(name, [this, set, is_number = value.number().has_value()](const QString& typed) {
        if (!is_number) return set(typed.toStdString());
        const Data number = data_from(typed.toStdString());
        number.number() ? set(number) : revert();
    });
    show_text(editor, value.number() ? qt(value.to_json()) : text_of(value));
    return editor;
}

QWidget* DataEditor::add_button(const QString& name, const Setter& add) const {
    if (holds_ == Holds::texts) return small_button(name, "+ Add", [add] { add(""); });
    QToolButton* button = small_button(name, "+ Add  ", [] {});
    auto* menu = new QMenu(button);
    const auto offer = [&](const char* kind, const Data& value) {
        menu->addAction(kind, this, [add, value] { add(value); });
    };
    offer("Number", 0);
    offer("Vector", dvec3(0));
    if (holds_ == Holds::anything) {
        offer("Text", "");
        offer("Yes or No", true);
        offer("List", Data::list());
        offer("Group", Data::object());
    }
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

} // namespace fold::editor
