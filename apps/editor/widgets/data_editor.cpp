#include "widgets/data_editor.hpp"

#include "widgets/text.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QJsonArray>
#include <QJsonObject>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace fold::editor {
namespace {

/// Widgets are slow to make. The rest of a longer list or object is kept, and not shown.
constexpr qsizetype most_data_rows = 100;
constexpr int key_width = 92;

bool is_vector(const QJsonValue& value) {
    const QJsonArray list = value.toArray();
    return list.size() >= 2 && list.size() <= 4 &&
           std::ranges::all_of(list, [](const auto& item) { return item.isDouble(); });
}

bool has_rows(const QJsonValue& value) {
    return value.isObject() || (value.isArray() && !is_vector(value));
}

/// With an undefined value, the member or the item is removed.
QJsonValue with_member(const QJsonValue& holder, const QString& key, const QJsonValue& value) {
    QJsonObject object = holder.toObject();
    object.insert(key, value);
    return object;
}

QJsonValue with_item(const QJsonValue& holder, qsizetype index, const QJsonValue& value) {
    QJsonArray list = holder.toArray();
    if (index < list.size()) list.removeAt(index);
    if (!value.isUndefined()) list.insert(index, value);
    return list;
}

QString unused_key(const QJsonObject& object) {
    QString key = "name";
    for (int number = 2; object.contains(key); ++number) key = QString("name%1").arg(number);
    return key;
}

} // namespace

DataEditor::DataEditor(QString name, Holds holds, std::function<void(const QJsonValue&)> changed)
    : name_(std::move(name)), holds_(holds), changed_(std::move(changed)) {
    (new QVBoxLayout(this))->setContentsMargins(0, 0, 0, 0);
}

void DataEditor::show_value(const QJsonValue& value) {
    if (rows_ != nullptr && value == shown_) return;
    shown_ = value;
    // The change may have come from one of the old rows.
    if (rows_ != nullptr) retire(rows_);
    const bool is_plain = !has_rows(value) && !value.isNull() && !value.isUndefined();
    rows_ = is_plain ? value_editor(value, name_, changed_) : rows_for(value, name_, changed_);
    layout()->addWidget(rows_);
}

QWidget* DataEditor::rows_for(const QJsonValue& holder, const QString& name, const Setter& set) {
    auto* rows = new QWidget;
    auto* column = new QVBoxLayout(rows);
    column->setContentsMargins(name == name_ ? 0 : 14, 0, 0, 0);
    column->setSpacing(2);
    const QJsonArray list = holder.toArray();
    for (qsizetype index = 0; index < std::min(list.size(), most_data_rows); ++index)
        add_row(*column, plain_label(QString::number(index + 1)), list[index], QString("%1.%2").arg(name).arg(index),
                [=](const QJsonValue& value) { set(with_item(holder, index, value)); });
    const QJsonObject object = holder.toObject();
    for (const QString& key : object.keys().mid(0, most_data_rows)) {
        QLineEdit* label = line_editor(name + '.' + key + ".key", [=, this](const QString& typed) {
            if (!typed.isEmpty() && !object.contains(typed))
                return set(with_member(with_member(holder, key, QJsonValue::Undefined), typed, object[key]));
            show_value(std::exchange(shown_, QJsonValue::Undefined));
        });
        show_text(label, key);
        add_row(*column, label, object[key], name + '.' + key,
                [=](const QJsonValue& value) { set(with_member(holder, key, value)); });
    }
    if (const qsizetype more = list.size() + object.size() - most_data_rows; more > 0)
        column->addWidget(plain_label(QString("and %L1 more").arg(more)));
    const Setter add = [=](const QJsonValue& value) {
        set(holder.isArray() ? with_item(holder, list.size(), value) : with_member(holder, unused_key(object), value));
    };
    column->addWidget(add_button(name + ".add", add), 0, Qt::AlignLeft);
    return rows;
}

void DataEditor::add_row(QVBoxLayout& column, QWidget* label, const QJsonValue& value, const QString& name,
                         const Setter& set) {
    auto* row = new QHBoxLayout;
    label->setFixedWidth(key_width);
    row->addWidget(label);
    row->addWidget(has_rows(value) ? new QWidget : value_editor(value, name, set), 1);
    row->addWidget(small_button(name + ".remove", "✕", [set] { set(QJsonValue::Undefined); }));
    column.addLayout(row);
    if (has_rows(value)) column.addWidget(rows_for(value, name, set));
}

QWidget* DataEditor::value_editor(const QJsonValue& value, const QString& name, const Setter& set) {
    if (value.isBool()) {
        auto* box = new QCheckBox;
        box->setObjectName(name);
        box->setChecked(value.toBool());
        connect(box, &QCheckBox::clicked, this, [set](bool on) { set(on); });
        return box;
    }
    if (value.isArray()) {
        auto* parts = new QWidget;
        auto* row = new QHBoxLayout(parts);
        row->setContentsMargins(0, 0, 0, 0);
        row->setSpacing(2);
        for (qsizetype part = 0; part < value.toArray().size(); ++part)
            row->addWidget(value_editor(value[part], QString("%1.%2").arg(name).arg(part),
                                        [=](const QJsonValue& number) { set(with_item(value, part, number)); }));
        return parts;
    }
    QLineEdit* editor = line_editor(name, [this, set, is_number = value.isDouble()](const QString& typed) {
        if (!is_number) return set(typed);
        const QJsonValue number = parse_json(typed);
        number.isDouble() ? set(number) : show_value(std::exchange(shown_, QJsonValue::Undefined));
    });
    show_text(editor, value.isDouble() ? to_json(value) : value.toString());
    return editor;
}

QWidget* DataEditor::add_button(const QString& name, const Setter& add) const {
    if (holds_ == Holds::texts) return small_button(name, "+ Add", [add] { add(""); });
    QToolButton* button = small_button(name, "+ Add  ", [] {});
    auto* menu = new QMenu(button);
    const auto offer = [&](const char* kind, const QJsonValue& value) {
        menu->addAction(kind, this, [add, value] { add(value); });
    };
    offer("Number", 0);
    offer("Vector", QJsonArray{0, 0, 0});
    if (holds_ == Holds::anything) {
        offer("Text", "");
        offer("Yes or No", true);
        offer("List", QJsonArray());
        offer("Group", QJsonObject());
    }
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

} // namespace fold::editor
