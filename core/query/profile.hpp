// What a device can do at best, measured and kept in a study.
#pragma once

#include "core/measure/profile.hpp"
#include "core/query/query.hpp"

namespace isoscope {

struct ProfileQuery {
    std::string device = "cpu";
    /// Empty keeps nothing.
    std::string study = {};
    std::string system = {};
    ProfileOptions options = {};
};

/// The peaks that were finished, which are stored too.
std::vector<Peak> run_profile(const ProfileQuery& query, Host& host, const Asker& asker);
Answer answer(const ProfileQuery& query, const Asker& asker = {});

}  // namespace isoscope
