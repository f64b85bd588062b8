// The widget for each type of field.
#include "widgets/form.hpp"
#include "widgets/text.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QCompleter>
#include <QFileDialog>
#include <QLineEdit>
#include <QToolButton>
#include <QWheelEvent>

#include <glm/gtc/color_space.hpp>

#include <set>

namespace fold::editor {
namespace {

bool all_same(const QList<Data>& values) {
    return values.count(values.front()) == values.size();
}

void show_value(QLineEdit* editor, bool same, const QString& text) {
    editor->setPlaceholderText(same ? "" : "mixed");
    show_text(editor, same ? text : "");
}

QString number_text(double value) {
    // The rounding left by a turn is not worth showing.
    if (std::abs(value) < 1e-12) return "0";
    return std::abs(value) < 0.01 ? QString::number(value, 'g', 3)
                                  : QString::number(std::round(value * 1e4) / 1e4, 'g', 14);
}

/// A decimal comma is taken for a point, unless it could separate thousands.
Result<double> read_number(QString text) {
    text = text.trimmed().replace(u'−', '-');
    const qsizetype comma = text.indexOf(',');
    const bool ambiguous = comma > 0 && text.size() - comma == 4 && text.left(comma).toInt() != 0;
    bool read = false;
    const double value = QString(text).replace(',', '.').toDouble(&read);
    if (read && !ambiguous && std::isfinite(value)) return value;
    return fail("bad-value", "“" + text.toStdString() + "” is not a plain number. Write one such as 1500 or 1.5.");
}

QWidget* in_a_row(const QList<QWidget*>& widgets) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    for (QWidget* widget : widgets) layout->addWidget(widget);
    return row;
}

dvec3 rgb_of(const Data& color) {
    return {number_of(color[0]), number_of(color[1]), number_of(color[2])};
}

/// A colour brighter than white is shown and picked by its hue, and keeps its strength.
double strength_of(const dvec3& linear) {
    return std::max({linear.r, linear.g, linear.b, 1.0});
}

QColor displayed(const dvec3& linear) {
    const vec3 encoded = glm::convertLinearToSRGB(linear / strength_of(linear));
    return QColor::fromRgbF(encoded.r, encoded.g, encoded.b);
}

/// Scrolling the panel past it must not change the level.
class ChoiceBox final : public QComboBox {
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

} // namespace

QWidget* Form::check_box(const FieldInfo& field) {
    auto* box = new QCheckBox;
    box->setObjectName(name_of(field));
    connect(box, &QCheckBox::clicked, this, [this, &field](bool on) { set(field, on); });
    on_refresh(field, [box](const Values& values) {
        const bool same = all_same(values);
        box->setCheckState(!same ? Qt::PartiallyChecked : values.front() == true ? Qt::Checked : Qt::Unchecked);
        box->setTristate(!same);
    });
    return box;
}

QWidget* Form::number(const FieldInfo& field, int part) {
    const QString name = part < 0 ? name_of(field) : name_of(field) + '.' + QString::number(part);
    QLineEdit* editor = line_editor(name, [this, &field, part](const QString& typed) {
        const Result<double> value = read_number(typed);
        if (!value) {
            document_.report(value.error());
            return refresh();
        }
        change(field, [&](const Data& old) {
            if (part < 0) return Data(*value);
            return std::cmp_less(part, old.size()) ? with_item(old, part, *value) : old;
        });
    });
    on_refresh(field, [editor, part](Values values) {
        for (Data& value : values) value = part < 0 ? value : value[part];
        const std::optional<double> first = values.front().number();
        show_value(editor, all_same(values), first ? number_text(*first) : "");
    });
    return editor;
}

QWidget* Form::numbers(const FieldInfo& field, int count, QWidget* before) {
    QList<QWidget*> widgets;
    if (before != nullptr) widgets << before;
    for (int part = 0; part < count; ++part) widgets << number(field, part);
    return in_a_row(widgets);
}

QWidget* Form::swatch(const FieldInfo& field) {
    auto* button = new QToolButton;
    button->setObjectName(name_of(field));
    button->setFixedSize(22, 22);
    on_refresh(field, [button](const Values& values) {
        QPixmap patch(64, 64);
        patch.fill(displayed(rgb_of(values.front())));
        button->setIcon(patch);
    });
    connect(button, &QToolButton::clicked, this, [this, &field] {
        const dvec3 first = rgb_of(in_effect(field, subject_.read(0)[field.key]));
        const QColor picked = QColorDialog::getColor(displayed(first), window(), title_of(field.key));
        if (!picked.isValid()) return;
        const dvec3 linear = glm::convertSRGBToLinear(dvec3(picked.redF(), picked.greenF(), picked.blueF()));
        change(field, [&](const Data& old) {
            Data list = old;
            for (int part = 0; part < 3; ++part)
                list = with_item(list, part, std::round(linear[part] * strength_of(rgb_of(old)) * 1e4) / 1e4);
            return list;
        });
    });
    return button;
}

QWidget* Form::choice(const FieldInfo& field) {
    auto* box = new ChoiceBox;
    box->setObjectName(name_of(field));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(box, &QComboBox::activated, this,
            [this, &field, box] { set(field, box->currentData().toString().toStdString()); });
    on_refresh(field, [this, &field, box](const Values& values) {
        const bool is_material = field.type == FieldType::material;
        box->clear();
        box->setPlaceholderText(all_same(values) ? text_of(values.front()) : "mixed");
        if (is_material) box->addItem("(default)", "");
        for (const std::string& name : is_material ? document_.level().own_materials() : field.choices)
            box->addItem(qt(name), qt(name));
        box->setCurrentIndex(all_same(values) ? box->findData(text_of(values.front())) : -1);
    });
    return box;
}

QWidget* Form::text(const FieldInfo& field) {
    QLineEdit* editor = line_editor(name_of(field), [this, &field](const QString& typed) {
        const std::string written = typed.toStdString();
        set(field, field.type == FieldType::file ? document_.path_as_held(written) : written);
    });
    on_refresh(field, [this, &field, editor](const Values& values) {
        const QString shown = text_of(values.front());
        show_value(editor, all_same(values),
                   field.type == FieldType::file ? qt(document_.path_as_saved(shown.toStdString())) : shown);
    });
    if (field.type == FieldType::link) {
        std::set<QString> links;
        const Scene& scene = document_.scene();
        for (const ObjectId portal : scene.with<Portal>()) links.insert(qt(scene.get<Portal>(portal)->link));
        editor->setCompleter(new QCompleter(QStringList(links.begin(), links.end()), editor));
    }
    return editor;
}

QWidget* Form::file(const FieldInfo& field) {
    auto* browse = new QToolButton;
    browse->setObjectName(name_of(field) + ".browse");
    browse->setText("…");
    connect(browse, &QToolButton::clicked, this, [this, &field] {
        const Level& level = document_.level();
        const std::string old = subject_.read(0)[field.key].text().value_or("");
        // A level instance can show a glTF file too, but whoever picks one there wanted a model.
        std::vector<std::string> endings = field.choices;
        if (endings.front().starts_with(".level"))
            std::erase_if(endings, [](const std::string& ending) { return ending.starts_with(".gl"); });
        const QString chosen = QFileDialog::getOpenFileName(
            window(), "Choose a File", qt_path(old.empty() ? document_.folder() : level.file_named(old)),
            file_filter("Files", endings));
        if (!chosen.isEmpty()) set(field, level.path_to(file_path(chosen)));
    });
    return in_a_row({text(field), browse});
}

} // namespace fold::editor
