#include "core/device/program/source_places.hpp"

#include <cstring>
#include <filesystem>

#include <boost/core/demangle.hpp>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include "core/base/files.hpp"

namespace isoscope {
namespace {

/// Only this machine's files are searched. The standard search would also ask a debuginfod server.
int find_beside(Dwfl_Module* module, void** /*user*/, const char* /*name*/, Dwarf_Addr /*base*/, const char* file,
                const char* link, GElf_Word /*sum*/, char** found) {
    const unsigned char* bits = nullptr;
    GElf_Addr address = 0;
    const int length = dwfl_module_build_id(module, &bits, &address);
    Names paths;
    if (length > 1)
        paths.push_back(fmt::format("/usr/lib/debug/.build-id/{:02x}/{:02x}.debug", bits[0],
                                    fmt::join(bits + 1, bits + length, "")));
    if (file != nullptr && link != nullptr) paths.push_back(std::filesystem::path(file).parent_path() / link);
    for (const std::string& path : paths) {
        const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
        if (descriptor < 0) continue;
        *found = strdup(path.c_str());
        return descriptor;
    }
    return -1;
}

/// Without arguments, templates, or the suffixes that compilers give to outlined and cloned code.
std::string plain_name(const char* symbol) {
    std::string name = symbol;
    RE2::Replace(&name, R"(^(.+?)\.(?:_omp_fn|omp_outlined|constprop|isra|part|cold|llvm)\b.*)", "\\1");
    name = boost::core::demangle(name.c_str());
    RE2::GlobalReplace(&name, R"(\(anonymous namespace\)::)", "");
    while (RE2::GlobalReplace(&name, R"(<[^<>]*>|\([^()]*\)(?: const)?)", "") > 0) {
    }
    RE2::Replace(&name, R"(::\{lambda.*)", "");
    RE2::Replace(&name, R"(^.* )", "");
    RE2::Replace(&name, R"(^__(\w+)_MOD_)", "\\1::");
    return name;
}

bool is_of_system(const std::string& path) {
    return contains_any(path, {"/include/c++/", "/usr/include/", "/libstdc++", "/libc++", "/libc.so", "/libgomp",
                               "/libomp", "/libmpi"});
}

std::string text_of(Dwarf_Die* entry, unsigned name) {
    Dwarf_Attribute attribute;
    const char* text = dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
    return text != nullptr ? text : "";
}

Dwarf_Word number_of(Dwarf_Die* entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
    return number;
}

/// Clang writes no table of addresses, so the units are searched one by one.
Dwarf_Die* unit_at(Dwfl_Module* module, Dwarf_Addr address, Dwarf_Addr& bias) {
    for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;) {
        if (dwarf_haspc(unit, address - bias) > 0) return unit;
    }
    return nullptr;
}

/// Follows inlined code outwards, to the first line that is not in a system's header.
void find_line(Dwarf_Die* unit, Dwarf_Addr address, SourcePlace& place) {
    Dwarf_Line* line = dwarf_getsrc_die(unit, address);
    const char* file = line != nullptr ? dwarf_linesrc(line, nullptr, nullptr) : nullptr;
    if (file == nullptr) return;
    dwarf_lineno(line, &place.line);
    Dwarf_Files* files = nullptr;
    dwarf_getsrcfiles(unit, &files, nullptr);
    // A lambda or a region's body is described inside the function that has its text, whose code is elsewhere.
    std::pair<Dwarf_Addr, Dwarf_Die> search{address, *unit};
    const auto visit = [](Dwarf_Die* function, void* data) -> int {
        auto& [wanted, found] = *static_cast<decltype(search)*>(data);
        if (dwarf_haspc(function, wanted) <= 0) return DWARF_CB_OK;
        found = *function;
        return DWARF_CB_ABORT;
    };
    dwarf_getfuncs(unit, visit, &search, 0);
    Dwarf_Die scope = search.second;
    std::vector<Dwarf_Die> inlined;
    for (Dwarf_Die child; dwarf_child(&scope, &child) == 0; scope = child) {
        while (dwarf_haspc(&child, address) <= 0 && dwarf_siblingof(&child, &child) == 0) {
        }
        if (dwarf_haspc(&child, address) <= 0) break;
        if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) inlined.push_back(child);
    }
    for (; !inlined.empty() && is_of_system(file); inlined.pop_back()) {
        const char* caller = dwarf_filesrc(files, number_of(&inlined.back(), DW_AT_call_file), nullptr, nullptr);
        if (caller == nullptr) break;
        file = caller;
        place.line = static_cast<int>(number_of(&inlined.back(), DW_AT_call_line));
    }
    if (const std::string name = inlined.empty() ? "" : text_of(&inlined.back(), DW_AT_name);
        !name.empty() && !name.starts_with("operator"))
        place.function = plain_name(name.c_str());
    place.file = (std::filesystem::path(text_of(unit, DW_AT_comp_dir)) / file).lexically_normal();
}

}  // namespace

SourcePlaces::Found SourcePlaces::look_up(const CodeAddress& address) {
    static const Dwfl_Callbacks callbacks{.find_debuginfo = find_beside,
                                          .section_address = dwfl_offline_section_address};
    const auto [session, is_new] = modules_.try_emplace(address.module);
    if (is_new) {
        session->second.reset(dwfl_begin(&callbacks), dwfl_end);
        dwfl_report_elf(session->second.get(), "", address.module.c_str(), -1, 0, true);
        dwfl_report_end(session->second.get(), nullptr, nullptr);
    }
    SourcePlace place{"unnamed code", fmt::format("{}+{:#x}", std::filesystem::path(address.module).filename().string(),
                                                  address.offset)};
    Dwfl_Module* module = dwfl_addrmodule(session->second.get(), address.offset);
    if (module == nullptr) return {place, !is_of_system(address.module)};
    GElf_Off into = 0;
    GElf_Sym symbol{};
    const char* name = dwfl_module_addrinfo(module, address.offset, &into, &symbol, nullptr, nullptr, nullptr);
    if (name != nullptr && into < symbol.st_size)
        place.function = std::string_view(name).starts_with(".omp_outlined") ? "parallel region" : plain_name(name);
    Dwarf_Addr bias = 0;
    if (Dwarf_Die* unit = unit_at(module, address.offset, bias)) find_line(unit, address.offset - bias, place);
    const bool is_own = !is_of_system(address.module) &&
                        (place.line > 0 ? !is_of_system(place.file) : !place.function.starts_with("std::"));
    if (is_own && place.function.starts_with("std::")) place.function = "a thread's function";
    if (place.line > 0) place.line_sum = sum_of_line(place.file, place.line);
    place.file = without_home(place.file);
    return {place, is_own};
}

SourcePlace SourcePlaces::of(const std::vector<CodeAddress>& frames) {
    for (const CodeAddress& frame : frames) {
        if (!known_.contains(frame)) known_[frame] = look_up(frame);
        if (known_[frame].is_own) return known_[frame].place;
    }
    return frames.empty() ? SourcePlace{"the program's start"} : known_[frames.front()].place;
}

}  // namespace isoscope
