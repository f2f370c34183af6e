#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

namespace isoscope {

/// A median and its 95% interval. Both ends are NaN if there are too few values for one.
struct Summary {
    std::int64_t count = 0;
    double median = 0;
    double low = NAN;
    double high = NAN;
    /// The visits that the values were taken in; 0 if each value is an independent run.
    std::int64_t visits = 0;
};

/// Of independent values. The interval runs between the order statistics that the sign test gives for at least 95%
/// confidence, which takes six values.
Summary summarise(std::vector<double> values);

/// Of the medians of separate visits, all above zero. The interval is Student's, on logarithms, and holds the median
/// of an independent study with as many visits. It takes three visits.
Summary summarise_visits(const std::vector<double>& medians);

double median(std::vector<double> values);
/// The a and b of a + b·size with the least squared relative error, and with neither below zero.
std::pair<double, double> straight_line(const std::map<double, double>& times);

/// The factor on a standard error that gives a two-sided 95% interval.
double student_t_95(double degrees_of_freedom);
/// The value that Student's t stays below with that probability.
double student_t(double degrees_of_freedom, double probability);
/// The chance of an F ratio at least that large; NaN if there is no such ratio.
double f_test(double ratio, double numerator_freedom, double denominator_freedom);
double normal_quantile(double probability);

}  // namespace isoscope
