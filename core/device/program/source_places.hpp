// Names the code at an address, through elfutils: function, file and line, or a symbol where there is no debug
// information.
#pragma once

#include <memory>

#include "core/device/program/process_accounts.hpp"

struct Dwfl;

namespace isoscope {

class SourcePlaces {
public:
    /// The innermost of a stack's frames that is the program's own code, and not a system's library or header.
    SourcePlace of(const std::vector<CodeAddress>& frames);

private:
    struct Found {
        SourcePlace place;
        bool is_own = false;
    };
    Found look_up(const CodeAddress& address);

    std::map<std::string, std::shared_ptr<Dwfl>> modules_;
    std::map<CodeAddress, Found> known_;
};

}  // namespace isoscope
