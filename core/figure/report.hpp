// A study written up: systems, method, formulas, errors and figures, as plain data.
#pragma once

#include <stop_token>

#include "core/figure/conclusion.hpp"
#include "core/figure/figure_types.hpp"

namespace isoscope {

struct Section {
    std::string heading;
    std::vector<std::string> paragraphs = {};
    std::vector<Formula> formulas = {};
    Table table = {};
    /// They come before the paragraphs.
    std::vector<Statement> statements = {};
};

struct Chapter {
    std::string title;
    std::vector<Section> sections = {};
    std::vector<Figure> figures = {};
};

/// A subject's definitions and formulas, its fits with their errors, and its isoefficiency in numbers.
std::vector<Section> describe_subject(const Scene& scene);

/// The first chapter has each subject's summary. Then comes one for each subject, and a last on the systems and the
/// method.
std::vector<Chapter> build_report(const Catalogue& catalogue, const View& view, const std::string& study_name,
                                  const std::stop_token& stop = {});

/// Their formulas and tables.
std::string to_latex(const std::vector<Section>& sections);

}  // namespace isoscope
