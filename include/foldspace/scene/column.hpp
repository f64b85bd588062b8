#pragma once

#include <memory>
#include <typeinfo>
#include <vector>

/// How a scene stores components of types that it does not know. Nothing here is for programs to name.
namespace fold::detail {

template <class... Types>
struct TypeList {};

/// Densely packed values of one type.
class Values {
public:
    virtual ~Values() = default;
    virtual const void* at(std::size_t index) const = 0;
    virtual void assign(std::size_t index, const void* value) = 0;
    virtual void push(const void* value) = 0;
    /// Moves the last value into `index`.
    virtual void swap_remove(std::size_t index) = 0;
};

struct ComponentType {
    const std::type_info& type;
    std::unique_ptr<Values> (*make_values)();
    std::shared_ptr<const void> (*copy)(const void* value);
};

template <class T>
class ValuesOf final : public Values {
public:
    const void* at(std::size_t index) const override { return &values_[index]; }
    void assign(std::size_t index, const void* value) override { values_[index] = *static_cast<const T*>(value); }
    void push(const void* value) override { values_.push_back(*static_cast<const T*>(value)); }
    void swap_remove(std::size_t index) override {
        if (index + 1 != values_.size()) values_[index] = std::move(values_.back());
        values_.pop_back();
    }

private:
    std::vector<T> values_;
};

template <class T>
const ComponentType& component_type() {
    static const ComponentType type{typeid(T),
                                    []() -> std::unique_ptr<Values> { return std::make_unique<ValuesOf<T>>(); },
                                    [](const void* value) -> std::shared_ptr<const void> {
                                        return std::make_shared<T>(*static_cast<const T*>(value));
                                    }};
    return type;
}

} // namespace fold::detail
