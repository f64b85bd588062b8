// The rows of a form for fields that hold any number of things: lists, and values with no declaration.
#include "widgets/data_editor.hpp"
#include "widgets/form.hpp"
#include "widgets/text.hpp"

#include <QBoxLayout>
#include <QFormLayout>
#include <QLabel>
#include <QToolButton>

namespace fold::editor {
namespace {

/// A longer list starts folded.
constexpr std::size_t most_items_unasked = 4;
constexpr std::size_t most_items_shown = 100;

/// As a component takes a patch: a group keeps the fields that are not named.
Data patched(const FieldInfo& field, const Data& old, const Data& patch) {
    if (field.type != FieldType::group || !patch.is_object()) return patch;
    Data whole = old.is_object() ? old : Data::object();
    for (const FieldInfo& member : field.fields)
        if (has_member(patch, member.key)) whole.set(member.key, patched(member, old[member.key], patch[member.key]));
    return whole;
}

} // namespace

Subject Form::subject_of(const FieldInfo& list, std::size_t place) const {
    const FieldInfo& item = list.fields.front();
    const std::string key(list.key);
    const bool is_group = item.type == FieldType::group;
    return {.name = name_of(list) + '.' + QString::number(place),
            .count = subject_.count,
            .read =
                [=, this, &item](std::size_t index) {
                    const Data value = subject_.read(index)[key][place];
                    return is_group ? value : object_of({{item.key, value}});
                },
            .write = [=, this, &item](std::size_t index, const Data& patch) -> Result<> {
                const Data items = subject_.read(index)[key];
                if (place >= items.size()) return {};
                const Data changed = patched(item, items[place], is_group ? patch : patch[item.key]);
                return subject_.write(index, object_of({{key, with_item(items, place, changed)}}));
            }};
}

Form* Form::add_item(QVBoxLayout& column, const FieldInfo& list, std::size_t place) {
    const bool is_group = list.fields.front().type == FieldType::group;
    auto* form = new Form(document_, is_group ? list.fields.front().fields : list.fields, subject_of(list, place));
    if (QLayoutItem* label = is_group ? nullptr : form->rows_->itemAt(0, QFormLayout::LabelRole))
        label->widget()->setFixedWidth(0);
    auto* frame = new QFrame;
    frame->setFrameShape(is_group ? QFrame::StyledPanel : QFrame::NoFrame);
    auto* row = new QHBoxLayout(frame);
    row->setContentsMargins(QMargins(3, 3, 0, 3) * (is_group ? 1 : 0));
    row->setSpacing(0);
    row->addWidget(form, 1);
    const auto remove = [this, &list, place] {
        change(list, [&](const Data& old) { return with_item(old, place, std::nullopt); });
    };
    row->addWidget(small_button(QString("%1.%2.remove").arg(name_of(list)).arg(place), "✕", remove), 0, Qt::AlignTop);
    column.addWidget(frame);
    return form;
}

void Form::add_list(const FieldInfo& field) {
    struct Shown {
        std::optional<bool> is_open; ///< Once the user has said.
        QWidget* items = nullptr;
        std::vector<Form*> forms;
    };
    const auto shown = std::make_shared<Shown>();
    QToolButton* fold = small_button(name_of(field), "", [this, shown] {
        shown->is_open = shown->forms.empty();
        refresh();
    });
    QToolButton* add = small_button(name_of(field) + ".add", "+ Add", [this, shown, &field] {
        shown->is_open = true;
        change(field, [&](const Data& old) {
            return with_item(old, old.size(), data_from(field.fields.front().default_json));
        });
    });
    auto* bar = new QHBoxLayout;
    bar->addWidget(fold);
    bar->addStretch();
    bar->addWidget(add);
    rows_->addRow(label_for(field, fold), bar);
    auto* holder = new QWidget;
    (new QVBoxLayout(holder))->setContentsMargins(8, 0, 0, 0);
    rows_->addRow(holder);

    on_refresh(field, [this, &field, shown, fold, holder](const Values& values) {
        const std::size_t count = std::ranges::min_element(values, {}, &Data::size)->size();
        const bool is_open = shown->is_open.value_or(count <= most_items_unasked);
        fold->setText(count == 0 ? "none" : QString(is_open ? "▾ %L1" : "▸ %L1").arg(count));
        const std::size_t wanted = is_open ? std::min(count, most_items_shown) : 0;
        if (wanted != shown->forms.size()) {
            if (shown->items != nullptr) retire(shown->items);
            shown->forms.clear();
            shown->items = new QWidget;
            auto* column = new QVBoxLayout(shown->items);
            column->setContentsMargins(0, 0, 0, 0);
            column->setSpacing(3);
            for (std::size_t place = 0; place < wanted; ++place)
                shown->forms.push_back(add_item(*column, field, place));
            holder->layout()->addWidget(shown->items);
        }
        for (Form* form : shown->forms) form->refresh();
    });
}

void Form::add_data(const FieldInfo& field) {
    using Holds = DataEditor::Holds;
    const Holds holds = field.type == FieldType::links
                            ? Holds::texts
                            : (field.type == FieldType::parameters ? Holds::numbers : Holds::anything);
    auto* editor = new DataEditor(name_of(field), holds, [this, &field](const Data& value) { set(field, value); });
    editor->setContentsMargins(8, 0, 0, 0);
    QLabel* label = plain_label(title_of(field.key));
    label->setToolTip(tool_tip(qt(field.description)));
    rows_->addRow(label);
    rows_->addRow(editor);
    on_refresh(field, [editor](const Values& values) {
        editor->setEnabled(values.count(values.front()) == values.size());
        editor->show_value(values.front());
    });
}

} // namespace fold::editor
