// The kernels and the reference check, against the definition of the transform in long double.
#include <algorithm>

#include <rapidcheck.h>

#include "core/device/cpu/dft_kernel.hpp"
#include "core/workload/workload.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

namespace {

template <class Real>
using Values = std::vector<std::complex<Real>>;

template <class Real>
Values<Real> by_definition(const Values<Real>& input) {
    const std::size_t n = input.size();
    Values<Real> output;
    for (std::size_t k = 0; k < n; ++k) {
        std::complex<long double> sum;
        for (std::size_t j = 0; j < n; ++j)
            sum += std::complex<long double>(input[j]) * std::polar(1.0L, -2 * std::acos(-1.0L) * (j * k % n) / n);
        output.emplace_back(sum);
    }
    return output;
}

template <class Real>
Values<Real> input_of(const Problem& problem) {
    Values<Real> input(problem.n);
    find_workload("dft").fill_input(problem, std::as_writable_bytes(std::span(input)));
    return input;
}

template <class Real>
void check_bins(Precision precision) {
    const auto n = *rc::gen::inRange<std::int64_t>(1, 200);
    const auto first = *rc::gen::inRange<std::int64_t>(0, n);
    const auto count = *rc::gen::inRange<std::int64_t>(1, n - first + 1);
    const auto input = input_of<Real>({"dft", n, 1, precision});
    const auto expected = by_definition(input);
    for (const Instructions instructions : supported_instructions()) {
        Values<Real> output(n, 77);
        direct_dft(instructions, roots_of_unity(n), input.data(), output.data(), {first, count});
        for (std::int64_t k = 0; k < n; ++k) {
            const bool is_ours = k >= first && k < first + count;
            RC_ASSERT(std::abs(output[k] - (is_ours ? expected[k] : 77)) <= tolerance(precision) * std::sqrt(n));
        }
    }
}

}  // namespace

class TestKernels : public QObject {
    Q_OBJECT

private slots:
    void every_instruction_set_writes_its_bins_and_no_others() {
        QVERIFY(rc::check([] { check_bins<float>(Precision::f32); }));
        QVERIFY(rc::check([] { check_bins<double>(Precision::f64); }));
    }

    void the_check_tells_right_from_wrong() {
        const Problem problem{"fft", 97, 1, Precision::f64};
        const auto input = input_of<double>(problem);
        const ErrorCheck check = find_workload("fft").reference(problem, std::as_bytes(std::span(input)));
        auto output = by_definition(input);
        const auto error = [&] { return check(std::as_bytes(std::span(output))); };
        QVERIFY(error() < 1e-15);
        for (auto& value : output) value *= 1.001;
        VERIFY_CLOSE(error(), 1e-3, 1e-6);
        // The inverse transform, which a round trip would let through.
        std::reverse(output.begin() + 1, output.end());
        QVERIFY(error() > 1);
        output[5] = NAN;
        QVERIFY(std::isnan(error()));
    }
};

QTEST_APPLESS_MAIN(TestKernels)
#include "test_kernels.moc"
