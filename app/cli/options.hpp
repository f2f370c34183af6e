// Options that several commands take.
#pragma once

#include "app/parameter_options.hpp"
#include "core/measure/sweep.hpp"
#include "core/query/input_file.hpp"

namespace isoscope {

void add_sampling_options(CLI::App& app, SweepOptions& sweep);
/// With the sampling options. Returns the flag `--verify`.
CLI::Option* add_verify_options(CLI::App& app, SweepOptions& sweep);
void add_launch_options(CLI::App& app, Launch& launch);
void add_model_options(CLI::App& app, std::string& efficiency_kind, std::string& model);

/// The file itself, with the options that choose among its rows or points.
void add_file_options(CLI::App& app, InputFile& file);
void add_row_options(CLI::App& app, TableOptions& options);
void add_role_options(CLI::App& app, TableOptions& options, const char* time_flags = "--time");

/// `--set NAME=VALUE`, for the constants of a formula.
CLI::Option* add_constant_option(CLI::App& app, Names& settings);

/// --n, and --side and --shape, which say the same of a transform with several dimensions.
CLI::Option* add_size_options(CLI::App& app, SizeLists& sizes, const std::string& help);

}  // namespace isoscope
