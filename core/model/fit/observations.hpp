// What a model is fitted to, and what comes of fitting it.
#pragma once

#include <functional>
#include <memory>

#include "core/base/table.hpp"
#include "core/model/time_model.hpp"

namespace isoscope {

struct Observations {
    std::vector<std::string> names;
    std::vector<std::vector<double>> inputs;
    /// All positive.
    std::vector<double> targets;
    /// For an input that is a category, its names; the input is then an index into them. It may be left empty.
    std::vector<std::vector<std::string>> categories = {};
    /// If there are any, validation holds out all rows with the same one together.
    std::vector<int> groups = {};

    std::size_t size() const { return targets.size(); }
    bool is_category(std::size_t input) const { return input < categories.size() && !categories[input].empty(); }
    /// An input's different values, rising.
    std::vector<double> levels(std::size_t input) const;
    std::vector<std::size_t> all_rows() const;
    Observations rows(const std::vector<std::size_t>& chosen) const;
    /// At most that many rows, chosen at random, and the same every time.
    Observations sample(std::size_t most) const;
};

/// Rows with the same inputs are repeats, and give one row with their median: otherwise leaving one out would test
/// nothing. The rows are sorted, so no model depends on their order. Throws InputError if fewer than `least` are left.
Observations distinct_points(const Observations& data, std::size_t least = 2);

/// The same order of 0 to count − 1 on every machine.
std::vector<std::size_t> shuffled(std::size_t count);

using Model = std::shared_ptr<const TimeModel>;
/// It is called for each fold, and once for the whole data.
using Fitter = std::function<Model(const Observations&, bool is_whole)>;
/// Is told of a share of the work, from 0 to 1.
using FitProgress = std::function<void(double)>;

struct Fit {
    Model model;
    std::string method;
    /// Of a polynomial.
    int degree = 0;
    /// The distinct points, and each one's prediction by a model that was chosen and fitted without it; NaN for none.
    Observations data = {};
    std::vector<double> held_out = {};
    /// The mean relative error of those; NaN if there are too few points.
    double cv_error = NAN;
    /// Statistics, by name.
    std::vector<std::pair<std::string, Table>> reports = {};
    /// The input that is an FFT's size, each kind of which has a model of its own.
    std::optional<std::size_t> fft_size_input = {};
};

/// For formulas: a name as LaTeX's mathematics mode has it.
std::string latex_name(const std::string& name);
/// Adds coefficient·factors, with its sign, to a sum.
void add_term(Formula& sum, double coefficient, const Formula& factors);

}  // namespace isoscope
