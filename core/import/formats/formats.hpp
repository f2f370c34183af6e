// Every kind of file that can be read as a table, told apart by its contents and never by its name.
#pragma once

#include <filesystem>

#include "core/import/formats/data_table.hpp"

namespace isoscope {

inline const std::string known_formats =
    "Isoscope reads tables as text, xlsx or ods, its own studies, and the results of Extra-P, gearshifft, Google "
    "Benchmark (JSON), "
    "hyperfine, "
    "the Intel MPI Benchmarks, OSU and Slurm's sacct";

/// Throws InputError for a file that cannot be read or is past the limit on size.
std::string read_text(const std::filesystem::path& path);

/// What no other format claims is a delimited table.
DataTable parse_table(std::string_view text, const std::string& source, const std::string& sheet = {});
DataTable read_table(const std::filesystem::path& path, const std::string& sheet = {});

/// A format's reader gives nothing for text that is not in its format, and throws InputError for text that is, but is
/// faulty.
using FormatReader = std::optional<DataTable>(std::string_view text, const std::string& source);

std::vector<std::string_view> words_of(std::string_view line);

}  // namespace isoscope
