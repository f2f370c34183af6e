// Transforms of any shape and kind on the CPU, alone and shared, against the definition in long double.
#include <rapidcheck.h>

#include "core/device/cpu/blocked/blocked_fft.hpp"
#include "core/device/octree.hpp"
#include "core/workload/arrays.hpp"
#include "tests/support/support.hpp"
#include "tests/support/test_device.hpp"

using namespace isoscope;

namespace {

using Exact = std::vector<std::complex<long double>>;

Problem problem_of(const Sides& sides, TransformKind transform, Precision precision = Precision::f64) {
    Problem problem{.workload = "fft", .precision = precision, .transform = transform};
    problem.set_sides(sides);
    return problem;
}

/// The forward transform, one side after another.
Exact by_definition(Exact x, const Sides& sides) {
    std::int64_t inner = product(sides);
    for (const std::int64_t side : sides) {
        inner /= side;
        Exact roots;
        for (std::int64_t k = 0; k < side; ++k) roots.push_back(std::polar(1.0L, -2 * std::acos(-1.0L) * k / side));
        Exact y(x.size());
        for (std::int64_t i = 0; i < std::ssize(x); ++i) {
            const std::int64_t k = i / inner % side;
            for (std::int64_t j = 0; j < side; ++j) y[i] += x[i + (j - k) * inner] * roots[j * k % side];
        }
        x = y;
    }
    return x;
}

/// A random input and its output, as the reals that memory holds. c2r undoes r2c, times n.
std::pair<std::vector<double>, std::vector<double>> example_of(const Problem& problem) {
    const std::int64_t side = problem.sides().back();
    InputRandom random(problem.n);
    Exact signal(problem.n);
    std::vector<double> points;
    for (auto& value : signal) {
        value = {static_cast<float>(random.real()), problem.is_real() ? 0 : static_cast<float>(random.real())};
        points.push_back(static_cast<double>(value.real()));
        if (!problem.is_real()) points.push_back(static_cast<double>(value.imag()));
    }
    std::vector<double> bins;
    for (std::int64_t i = 0; const auto bin : by_definition(signal, problem.sides())) {
        if (!problem.is_real() || i++ % side <= side / 2)
            bins.insert(bins.end(), {static_cast<double>(bin.real()), static_cast<double>(bin.imag())});
    }
    if (problem.transform != TransformKind::c2r) return {points, bins};
    for (double& value : points) value *= static_cast<double>(problem.n);
    return {bins, points};
}

template <class Real>
double distance_of(const Real* found, const std::vector<double>& expected) {
    double distance = 0;
    double length = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        distance += std::pow(found[i] - expected[i], 2);
        length += std::pow(expected[i], 2);
    }
    return std::sqrt(distance / length);
}

template <class Real>
void check_blocked(const Problem& problem, const TwoPasses& passes) {
    const auto [input, expected] = example_of(problem);
    for (const Instructions instructions : supported_instructions()) {
        SmallPlans plans{"estimate", nullptr, instructions};
        const BlockedFft fft(problem, passes, plans);
        const HostBuffer scratch(fft.whole_scratch_bytes(), false);
        for (const bool is_whole : {false, true}) {
            std::vector<Real> x(input.begin(), input.end());
            std::vector<Real> y(expected.size(), NAN);
            const auto arrays = fft.shared_arrays(std::as_writable_bytes(std::span(x)).data(),
                                                  std::as_writable_bytes(std::span(y)).data());
            const Workspace space{scratch.bytes().data(), *rc::gen::arbitrary<bool>()};
            if (is_whole) fft.run_whole(arrays.input, arrays.output, space);
            for (const auto pass : is_whole ? decltype(passes.order){} : passes.order) {
                const auto cut = *rc::gen::inRange<std::int64_t>(0, passes.units(pass));
                fft.run(pass, {cut, passes.units(pass) - cut}, arrays, space);
                if (cut > 0) fft.run(pass, {0, cut}, arrays, space);
            }
            RC_ASSERT(distance_of(y.data(), expected) < 0.1 * tolerance(problem.precision));
        }
    }
}

/// Into an aligned array, into one that is not, and in place; with and without a lookahead.
template <class Real>
void check_short(const Problem& problem) {
    const auto [input, expected] = example_of(problem);
    const HostBuffer memory(3 * problem.input_bytes() + 64, false);
    std::byte* const scratch = memory.bytes().data();
    std::byte* const from = scratch + problem.input_bytes();
    for (const Instructions instructions : supported_instructions()) {
        const auto fft = ShortFft::of(problem.n, problem.precision, instructions);
        QVERIFY(fft.has_value());
        for (std::byte* to : {from + problem.input_bytes(), from + problem.input_bytes() + sizeof(Real), from}) {
            for (const std::int64_t fetched_rows : {0, 1}) {
                std::ranges::copy(input, reinterpret_cast<Real*>(from));
                Lookahead lookahead{{from}, problem.input_bytes(), fetched_rows, 0, 0.3};
                if (fft) fft->run(from, to, {scratch, false, &lookahead});
                QVERIFY2(distance_of(reinterpret_cast<Real*>(to), expected) < 0.1 * tolerance(problem.precision),
                         std::to_string(problem.n).c_str());
            }
        }
    }
}

}  // namespace

class TestTransforms : public QObject {
    Q_OBJECT

    Host host_;

    std::vector<Point> measured(SweepRequest request) {
        request.try_emplace("planner", "estimate");
        std::vector<Point> points;
        for (const Task& task : plan_sweep(request, 2)) points.push_back(measure_point(host_, task, test::brief).point);
        return points;
    }

    void check(const SweepRequest& request) {
        for (const Point& point : measured(request))
            QVERIFY2(point.status == Status::ok, (describe(point.problem, point.setup) + ": " + point.reason).c_str());
    }

private slots:
    void shapes_are_read_as_people_write_them() {
        for (const char* text : {"512x512x512", "512³", "2^9 X 512 × 512"})
            QCOMPARE(parse_shape(text), (Sides{512, 512, 512}));
        for (const char* text : {"4x", "2x2x2x2", "8x0", "2^30x2^30", "1:4x4"})
            VERIFY_REFUSED(parse_shape(text), "shape");
        QCOMPARE(format_shape({96, 160}), "96×160");
        QCOMPARE(format_size(0x1p27, {1, 1, 1}), "512³");
        QVERIFY(rc::check([] {
            const auto sides =
                *rc::gen::container<Sides>(*rc::gen::inRange(1, 4), rc::gen::inRange<std::int64_t>(1, 200'000));
            RC_ASSERT(problem_of(sides, TransformKind::c2c).sides() == sides);
        }));
    }

    void a_sweep_has_every_size_that_is_given() {
        std::vector<Sides> shapes;
        for (const Task& task : plan_sweep({{"n", "64"}, {"shape", "6x10"}, {"dims", "2,3"}, {"side", "4"}}, 1))
            shapes.push_back(task.problem.sides());
        QCOMPARE(shapes, (std::vector<Sides>{{64}, {6, 10}, {4, 4}, {4, 4, 4}}));
        VERIFY_REFUSED(plan_sweep({{"n", "64"}, {"dims", "3"}}, 1), "--side");
        VERIFY_REFUSED(plan_sweep({{"workload", "dft"}, {"shape", "4x4"}}, 1), "one dimension");
        QCOMPARE(work_of(problem_of({32, 32}, TransformKind::r2c)), 2.5 * 1024 * 10);
    }

    void the_check_knows_every_kind_of_transform() {
        for (const auto transform : {TransformKind::c2c, TransformKind::r2c, TransformKind::c2r}) {
            for (const Sides& sides : {Sides{14}, {5, 9}, {40, 30, 26}}) {
                const Problem problem = problem_of(sides, transform);
                auto [input, output] = example_of(problem);
                const ErrorCheck error_of = find_workload("fft").reference(problem, std::as_bytes(std::span(input)));
                QVERIFY(error_of(std::as_bytes(std::span(output))) < 1e-14);
                // One lost value, which the samples of a large problem mostly miss.
                output[output.size() / 3] = 0;
                QVERIFY(error_of(std::as_bytes(std::span(output))) > 1e-9);
            }
        }
    }

    void blocked_passes_give_every_bin_with_every_instruction_set() {
        QVERIFY(rc::check([] {
            const int dims = *rc::gen::inRange(1, 4);
            const auto side = rc::gen::oneOf(rc::gen::inRange<std::int64_t>(1, dims == 1 ? 700 : 40),
                                             rc::gen::element<std::int64_t>(16, 32, dims == 3 ? 8 : 256));
            const Problem problem =
                problem_of(*rc::gen::container<Sides>(dims, rc::gen::resize(100, side)),
                           static_cast<TransformKind>(*rc::gen::resize(100, rc::gen::inRange(0, 3))),
                           *rc::gen::element(Precision::f32, Precision::f64));
            const auto passes = split_into_passes(problem, {*rc::gen::arbitrary<bool>(), *rc::gen::arbitrary<bool>()});
            RC_PRE(passes.has_value() && problem.n < 20'000);
            problem.precision == Precision::f32 ? check_blocked<float>(problem, passes.value())
                                                : check_blocked<double>(problem, passes.value());
        }));
    }

    void short_lines_give_every_bin_with_every_instruction_set() {
        // Between them they take every radix, and up to four stages.
        for (const std::int64_t n : {64, 72, 96, 112, 128, 160, 192, 200, 224, 256, 320, 392, 840, 1000, 2048, 4096}) {
            check_short<float>(problem_of({n}, TransformKind::c2c, Precision::f32));
            check_short<double>(problem_of({n}, TransformKind::c2c, Precision::f64));
        }
        for (const std::int64_t n : {8, 100, 88, 1 << 17})
            QVERIFY(!ShortFft::of(n, Precision::f32, Instructions::portable));
        check({{"n", "400,2^15,52920"},
               {"batch", "5"},
               {"transform", "c2c,r2c,c2r"},
               {"library", "blocked"},
               {"precision", "f32,f64"}});
    }

    void both_libraries_take_every_shape_and_kind() {
        check({{"shape", "90,9x7,2x1x33,48x36x40,1024x512,7x40000"},
               {"transform", "c2c,r2c,c2r"},
               {"library", "fftw,blocked"},
               {"batch", "1,5"},
               {"precision", "f32,f64"}});
        check({{"shape", "4096,300x300"}, {"placement", "in-place"}, {"library", "fftw,blocked"}, {"batch", "1,5"}});
        check({{"shape", "2^22,4096x1030,256x128x128,3000000"}, {"transform", "c2c,r2c,c2r"}, {"library", "blocked"}});
    }

    void auto_says_which_library_ran() {
        const auto points = measured({{"n", "1009,1024,2^18"}});
        QCOMPARE(points[0].library_used, "fftw");
        QVERIFY(points[1].library_used == "fftw" || points[1].library_used == "blocked");
        QCOMPARE(points[2].library_used, "blocked");
    }

    void groups_of_cores_share_one_transform() {
        if (core_count() < 2) QSKIP("it needs two cores");
        const SweepRequest request{{"device", "cpu@0+cpu@1"},
                                   {"shape", "2^16,96x160,48x36x40"},
                                   {"transform", "c2c,r2c,c2r"},
                                   {"split", "30:70,calibration"}};
        check(request);
        const Point point = measure_point(host_, test::task_of(request), test::brief).point;
        VERIFY_CLOSE(point.shares[0].fraction, 0.3, 0.2);
        QCOMPARE(point.shares[0].lanes.back().phase, "columns");
        QVERIFY(point.readings.find("rows_seconds") != nullptr);
    }

    void what_cannot_be_shared_says_why() {
        if (core_count() < 2) QSKIP("it needs two cores");
        QVERIFY(measured({{"device", "cpu@0+cpu@1"}, {"n", "1009"}})[0].reason.ends_with("no prime"));
        QVERIFY(measured({{"device", "cpu@0+cpu@1"}, {"n", "1024"}, {"library", "fftw"}})[0].reason.starts_with(
            "FFTW's own"));
    }

    void a_tree_is_the_same_on_all_cores() {
        using Tree = Octree<float>;
        std::vector<Tree::Body> bodies(40'000);
        find_workload("nbody-barnes-hut")
            .fill_input({"", std::ssize(bodies)}, std::as_writable_bytes(std::span(bodies)));
        const auto built = [&](bool on_all_cores) {
            std::vector<Tree::Node> nodes(2 * bodies.size());
            std::vector<std::uint32_t> order(bodies.size());
            nodes.resize(Tree{nodes, order}.build(bodies, on_all_cores));
            const auto bytes = std::as_bytes(std::span(nodes));
            return std::pair(std::vector(bytes.begin(), bytes.end()), order);
        };
        QVERIFY(built(true) == built(false));
    }
};

QTEST_APPLESS_MAIN(TestTransforms)
#include "test_transforms.moc"
