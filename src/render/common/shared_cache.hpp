#pragma once

#include <cassert>
#include <map>
#include <memory>

namespace fold::render {

/// One value for each key, for as long as someone holds it. The cache must outlive its values.
template <class Key, class Value>
class SharedCache {
public:
    SharedCache() = default;
    SharedCache(const SharedCache&) = delete;
    SharedCache& operator=(const SharedCache&) = delete;
    ~SharedCache() { assert(entries_.empty()); }

    /// `make()` gives the value if there is none. `drop(value)` runs when the last holder lets go.
    template <class Make, class Drop>
    std::shared_ptr<Value> get(const Key& key, Make make, Drop drop) {
        if (std::shared_ptr<Value> held = find(key)) return held;
        std::shared_ptr<Value> made(new Value(make()), [this, key, drop](Value* value) {
            entries_.erase(key);
            drop(*value);
            delete value;
        });
        entries_[key] = made;
        return made;
    }

    template <class Make>
    std::shared_ptr<Value> get(const Key& key, Make make) {
        return get(key, make, [](const Value&) {});
    }

    std::shared_ptr<Value> find(const Key& key) const {
        const auto found = entries_.find(key);
        return found == entries_.end() ? nullptr : found->second.lock();
    }

private:
    std::map<Key, std::weak_ptr<Value>> entries_;
};

} // namespace fold::render
