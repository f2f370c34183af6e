#include "core/study/merged_view.hpp"

#include "core/base/text.hpp"

namespace isoscope {
namespace {

using Spelling = std::string (*)(const std::string& system);

/// How a system starts the values of each option that names one.
const std::map<std::string, Spelling>& spellings() {
    const Spelling subject = [](const std::string& system) { return slug(system) + "-"; };
    const Spelling device = [](const std::string& system) { return system + "/"; };
    const Spelling plain = [](const std::string& system) { return system; };
    static const std::map<std::string, Spelling> all{
        {"subject", subject}, {"with", subject}, {"first-device", device}, {"second-device", device},
        {"price", device},    {"power", device}, {"tc-from", plain},       {"link-from", plain}};
    return all;
}

}  // namespace

Facts with_systems_renamed(Facts options, const std::map<std::string, std::string>& names) {
    for (auto& [option, value] : options) {
        const auto spelling = spellings().find(option);
        if (spelling == spellings().end()) continue;
        auto entries = split(value, '\n');
        for (std::string& entry : entries) {
            // The longest, for "lab" also starts "lab (2)".
            std::pair<std::string, std::string> change;
            for (const auto& [before, after] : names) {
                if (std::string start = spelling->second(before);
                    entry.starts_with(start) && start.size() > change.first.size())
                    change = {std::move(start), spelling->second(after)};
            }
            entry.replace(0, change.first.size(), change.second);
        }
        value = join(entries, "\n");
    }
    return options;
}

}  // namespace isoscope
