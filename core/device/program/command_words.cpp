#include "core/device/program/command_words.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <boost/crc.hpp>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/device/child_process.hpp"

namespace isoscope {
namespace {

namespace fs = std::filesystem;

/// The program, or else the script or program that an interpreter or a wrapper is given.
const std::string& own_file(const Program& program) {
    const Names scripts{".py", ".sh", ".jl", ".R", ".pl", ".rb", ".js", ".lua"};
    const Names wrappers{"env", "nice", "numactl", "taskset", "likwid-pin", "stdbuf", "mpirun", "mpiexec", "srun"};
    const Names& words = program.words;
    const bool is_wrapped = std::ranges::count(wrappers, fs::path(words.front()).filename().string()) > 0;
    for (std::size_t k = 1; k < words.size() && (is_wrapped || k == 1); ++k) {
        const bool is_path = words[k].find('/') != std::string::npos && words[k].find('=') == std::string::npos;
        const bool is_script = std::ranges::count(scripts, fs::path(words[k]).extension().string()) > 0;
        if (is_script || (is_wrapped && is_path)) return words[k];
    }
    return words.front();
}

}  // namespace

Names split_words(const std::string& command) {
    Names words;
    char quote = 0;
    bool is_between = true;
    for (const char c : command) {
        if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
            is_between = true;
            continue;
        }
        if (std::exchange(is_between, false)) words.emplace_back();
        if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    if (quote != 0) throw InputError(fmt::format("a quote is never closed in: {}", command));
    return words;
}

std::string join_words(const Names& words) {
    Names quoted;
    for (const std::string& word : words) {
        const bool is_plain = !word.empty() && word.find_first_of(" \t\n\r\v\f\"'") == std::string::npos;
        std::string text;
        for (const char c : word) text += c == '\'' ? "'\"'\"'" : std::string(1, c);
        quoted.push_back(is_plain ? word : "'" + text + "'");
    }
    return join(quoted, " ");
}

std::string usual_name(const Program& program) {
    const std::string name = slug(fs::path(own_file(program)).stem().string());
    return name.empty() ? "program" : name;
}

Names inherited_by(const Program& program) {
    Names entries;
    for (const auto& [name, value] : own_variables()) {
        const auto is_it = [&wanted = name](const std::string& entry) {
            return entry.substr(0, entry.find('=')) == wanted;
        };
        if ((name.starts_with("OMP_") || name.starts_with("GOMP_") || name.starts_with("KMP_")) &&
            name != "OMP_NUM_THREADS" && std::ranges::none_of(program.environment, is_it))
            entries.push_back(name + "=" + value);
    }
    return entries;
}

std::string build_of(const Program& program, bool is_local) {
    const std::string& name = own_file(program);
    if (!program.prepare.empty() || name.find('{') != std::string::npos) return {};
    const bool is_searched = &name == program.words.data() && name.find('/') == std::string::npos;
    const fs::path file = is_searched ? find_on_path(name, program.folder) : fs::path(program.folder) / name;
    if (std::error_code ignored; fs::is_regular_file(file, ignored)) {
        boost::crc_32_type sum;
        std::ifstream stream(file, std::ios::binary);
        read_in_pieces(stream, [&](std::string_view piece) { sum.process_bytes(piece.data(), piece.size()); });
        return fmt::format("{:08x}", sum.checksum());
    }
    const bool has_own_path =
        std::ranges::any_of(program.environment, [](const std::string& entry) { return entry.starts_with("PATH="); });
    if (is_local && !has_own_path && &name == program.words.data())
        throw InputError(fmt::format("there is no program '{}' to run{}", name,
                                     is_searched ? "; one in this folder is ./" + name : ""));
    return {};
}

}  // namespace isoscope
