// A few values by name. A sorted vector holds them, because a study may have a million such sets.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace isoscope {

template <class Value>
class NamedValues {
public:
    using Entry = std::pair<std::string, Value>;

    NamedValues() = default;
    NamedValues(std::initializer_list<Entry> entries) {
        for (const auto& [name, value] : entries) set(name, value);
    }

    /// Null if there is no value of that name.
    const Value* find(std::string_view name) const {
        const auto found = std::ranges::find(entries_, name, &Entry::first);
        return found == entries_.end() ? nullptr : &found->second;
    }
    void set(std::string_view name, Value value) {
        auto place = std::ranges::lower_bound(entries_, name, std::less{}, &Entry::first);
        if (place == entries_.end() || place->first != name) place = entries_.emplace(place, name, Value{});
        place->second = std::move(value);
    }
    /// Returns whether there was such a value.
    bool erase(std::string_view name) {
        return std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; }) > 0;
    }

    bool empty() const { return entries_.empty(); }
    auto begin() const { return entries_.begin(); }
    auto end() const { return entries_.end(); }
    bool operator==(const NamedValues&) const = default;
    auto operator<=>(const NamedValues&) const = default;

private:
    std::vector<Entry> entries_;
};

}  // namespace isoscope
