#include "core/model/timing/sampler.hpp"

#include <array>
#include <cfloat>
#include <numbers>
#include <numeric>
#include <random>
#include <utility>

#include <Eigen/Cholesky>
#include <boost/math/distributions/binomial.hpp>

#include "core/model/fit/term_search.hpp"
#include "core/model/timing/overhead_terms.hpp"
#include "core/model/timing/resampled_passes.hpp"

namespace isoscope {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Terms = std::vector<Index>;

/// The first rounds only find the likely region. Each later one gives an equal share of the draws.
constexpr int warm_up_rounds = 16;
constexpr int kept_rounds = 40;
constexpr TermSearch law_search{.width = 40, .most_terms = 3, .wants_positive_factors = true};

/// The sources of variation about the law. Each has a standard deviation of its own.
enum Source : std::size_t {
    // Noise.
    each_point,
    each_baseline,
    each_count,
    // The discrepancy: a step from the fewest processors to more, a random walk and a trend in log p, and a curve of
    // the work for each processor.
    going_parallel,
    walk,
    trend,
    own_caches,
    // More noise, as a factor on each point's own standard error.
    visits,
    // The curve ln W.
    work_of_each_size,
    bend_of_work,
    source_count
};

using LogDeviations = std::array<double, source_count>;

/// A trend of the discrepancy lasts for about this many doublings of p.
constexpr double trend_doublings = 4;

/// The priors of the deviations' logarithms. Timings usually scatter by a few percent. The tails are Cauchy's, so that
/// the times of a formula or a simulation can still be found exact.
constexpr double usual_deviation = 0.02;
/// The sources from `each_count` to `own_caches` are the ways in which a machine strays from any law. They lie within
/// a few times of each other, as the two noises of a point do.
constexpr double related_spread = 1;
/// Their level is usually a third of the noise, and may be nothing at all, so the times must show that it is more.
constexpr double usual_stray = -1;
constexpr double stray_spread_down = 4;
constexpr double stray_spread_up = 1.5;
/// A point's own standard error is right to within a factor of two or so.
constexpr double visits_spread = 0.7;
/// No timing is more exact than this, and the covariance must stay well conditioned.
constexpr double least_deviation = 1e-4;
/// A point's 95% interval spans about this many standard errors of its median, with the usual five visits.
constexpr double errors_in_interval = 7;

/// About one visit in fifty is disturbed, and then by a factor of up to three or so.
constexpr double wild_chance = 0.02;
constexpr double wild_variance = 0.5 * 0.5;

/// A term's largest share of any point's time lies between 0 and 1, so its prior is half a normal of this deviation.
constexpr double usual_share = 0.5;
/// Real programs have several overheads, so beforehand a law is this many times as likely as one with a term fewer.
constexpr double odds_of_a_term = 3;

double square(double value) {
    return value * value;
}

/// A median is disturbed only if half of its visits are.
double chance_of_being_wild(const Timing& timing) {
    const double visits = timing.visits ? std::max<double>(timing.visits->medians.size(), 1) : 1;
    return cdf(complement(boost::math::binomial(visits, wild_chance), std::ceil(visits / 2) - 1));
}

double log_prior(const LogDeviations& logs) {
    const auto normal = [](double distance, double spread) { return -square(distance / spread) / 2; };
    const auto cauchy = [](double log_deviation) {
        return -std::log1p(square(log_deviation - std::log(usual_deviation)));
    };
    const auto strays = std::span(logs).subspan(each_count, own_caches - each_count + 1);
    const double level = std::reduce(strays.begin(), strays.end()) / static_cast<double>(strays.size());
    const double excess = level - logs[each_point] - usual_stray;
    double sum = cauchy(logs[each_point]) + cauchy(logs[work_of_each_size]) + cauchy(logs[bend_of_work]) +
                 normal(logs[visits], visits_spread) + normal(logs[each_baseline] - logs[each_point], related_spread) +
                 normal(excess, excess < 0 ? stray_spread_down : stray_spread_up);
    for (const double stray : strays) sum += normal(stray - level, related_spread);
    return sum;
}

/// A law's factors, given the covariance. The columns and the target are whitened.
struct LawPosterior {
    LawPosterior(const MatrixXd& columns, const VectorXd& target) {
        MatrixXd precision = columns.transpose().lazyProduct(columns);
        precision.diagonal().array() += 1 / square(usual_share);
        root.compute(precision);
        mean = root.solve(columns.transpose() * target);
        const VectorXd variances = root.solve(MatrixXd::Identity(mean.size(), mean.size())).diagonal();
        log_evidence = -((target - columns * mean).squaredNorm() + mean.squaredNorm() / square(usual_share)) / 2;
        // The last term is for the factor's being positive.
        for (Index k = 0; k < mean.size(); ++k)
            log_evidence +=
                std::log(std::erfc(-mean[k] / std::sqrt(2 * variances[k])) / root.matrixLLT()(k, k) / usual_share);
    }

    Eigen::LLT<MatrixXd> root;
    VectorXd mean;
    double log_evidence;
};

class Sampler {
public:
    Sampler(std::span<const Timing> timings, const Lattice& lattice)
        : timings_(timings),
          lattice_(lattice),
          count_(std::ssize(timings)),
          log_costs_(count_),
          shifts_(shifts_by_resampled_passes(timings)),
          wild_variances_(VectorXd::Zero(count_)),
          log_work_(lattice.log_work) {
        for (Index i = 0; const Timing& timing : timings) {
            timed_size_.push_back(lattice.timed_sizes.at(std::log2(timing.size)));
            size_.push_back(lattice.sizes.at(std::log2(timing.size)));
            processors_.push_back(lattice.counts.at(std::log2(timing.p)));
            knot_.push_back(size_.back() + processors_.back() * lattice.sizes.count());
            wild_chances_.push_back(chance_of_being_wild(timing));
            log_costs_[i++] = std::log(timing.p * timing.time.median);
        }
        build_kernels();
        logs_.fill(std::log(usual_deviation));
        logs_[visits] = 0;
        // Until there is a law, the measured overhead stands for it.
        linearise((log_costs_ - log_work_(timed_size_)).array().exp().max(1) - 1);
        root_.compute(covariance(logs_));
    }

    SampledSurfaces run() {
        surfaces_ = {.factors = MatrixXd::Zero(draw_count, columns_.cols()),
                     .log_work = MatrixXd(draw_count, log_work_.size()),
                     .work_bend = VectorXd(draw_count),
                     .discrepancy = MatrixXd(draw_count, lattice_.sizes.count() * lattice_.counts.count()),
                     .strays = VectorXd(draw_count),
                     .wildness = std::vector<double>(timings_.size())};
        for (int round = -warm_up_rounds; round < kept_rounds; ++round) {
            const auto laws = likely_laws();
            if (round >= 0)
                keep(laws, round * Index{draw_count} / kept_rounds, (round + 1) * Index{draw_count} / kept_rounds);
            const Terms law = laws.terms[laws.pick(random_)];
            choose_deviations(law);
            const VectorXd overheads = shares_(Eigen::all, law) * factors_of(law, posterior(root_, law).mean);
            const VectorXd residuals = residuals_of(overheads);
            choose_wild_points(residuals);
            // All kept draws must have their terms in the same W.
            if (round < 0)
                log_work_ = work_line_ + with_work(VectorXd::Zero(log_work_.size()),
                                                   VectorXd::Zero(along_shares_.rows()), root_.solve(residuals))
                                             .first;
            linearise(overheads);
        }
        surfaces_.usual_log_work = log_work_;
        return std::move(surfaces_);
    }

private:
    struct Laws {
        std::vector<Terms> terms;
        std::vector<LawPosterior> posteriors;
        mutable std::discrete_distribution<std::size_t> pick;
    };

    void build_kernels() {
        // ln W is a straight line of unknown height and slope, plus a curve whose slope is a random walk.
        const Index sizes = log_work_.size();
        const VectorXd x =
            (VectorXd::Map(lattice_.timed_sizes.places.data(), sizes).array() - lattice_.timed_sizes.places.front()) *
            lattice_.work_slope;
        const VectorXd along = x / std::max(x[sizes - 1], 1e-9);
        work_line_ = log_work_[0] + (log_work_[sizes - 1] - log_work_[0]) * along.array();
        line_kernel_ = (along * along.transpose()).array() + 1;
        bend_kernel_ = MatrixXd::NullaryExpr(sizes, sizes, [&](Index a, Index b) {
            const auto [near, far] = std::minmax(x[a], x[b]);
            return near * near * (3 * far - near) / 6;
        });
        along_sizes_ = lattice_.along_sizes();
        along_shares_ = lattice_.along_shares();
        share_weights_ = lattice_.share_weights();

        VectorXd errors(count_);
        for (Index i = 0; i < count_; ++i)
            errors[i] = square(std::log(timings_[i].time.high / timings_[i].time.low) / errors_in_interval);
        const auto known = static_cast<double>(errors.array().isFinite().count());
        usual_error_ = errors.array().isFinite().select(errors, 0).sum() / std::max(known, 1.0);
        // A few visits can agree by chance, so half of each point's variance is that of all the points.
        kernels_[visits] =
            VectorXd((errors.array().isFinite().select(errors, usual_error_).array() + usual_error_) / 2).asDiagonal();
        const auto of_pairs = [this](auto value) { return MatrixXd(MatrixXd::NullaryExpr(count_, count_, value)); };
        kernels_[each_point] = MatrixXd::Identity(count_, count_);
        kernels_[each_baseline] = of_pairs([&](Index a, Index b) { return a == b && processors_[a] == 0 ? 1.0 : 0.0; });
        kernels_[each_count] = of_pairs([&](Index a, Index b) { return processors_[a] == processors_[b] ? 1.0 : 0.0; });
        for (const Source source : {going_parallel, walk, trend})
            kernels_[source] = along_counts(source)(processors_, processors_).cwiseProduct(along_sizes_(size_, size_));
        const MatrixXd of_timings = share_weights_(knot_, Eigen::all);
        kernels_[own_caches] = of_timings * along_shares_ * of_timings.transpose();
        kernels_[work_of_each_size] = of_pairs([&](Index a, Index b) { return size_[a] == size_[b] ? 1.0 : 0.0; });
        kernels_[bend_of_work] = bend_kernel_(timed_size_, timed_size_);
        constant_kernel_ = line_kernel_(timed_size_, timed_size_);
        constant_kernel_.diagonal().array() += square(least_deviation);
    }

    /// Each is zero on the fewest processors, and 1 on the most that were timed.
    MatrixXd along_counts(Source source) const {
        const auto& places = lattice_.counts.places;
        const MatrixXd kernel = MatrixXd::NullaryExpr(std::ssize(places), std::ssize(places), [&](Index a, Index b) {
            const double near = places[std::min(a, b)] - places[0];
            const double far = places[std::max(a, b)] - places[0];
            if (source != trend) return source == walk ? near : near > 0 ? 1.0 : 0.0;
            // The integral of a slope that is forgotten at a steady rate.
            const auto kept = [](double doublings) { return std::exp(-doublings / trend_doublings); };
            return trend_doublings * (2 * near + trend_doublings * (kept(near) + kept(far) - kept(far - near) - 1));
        });
        const Index most = std::max<Index>(std::ranges::max(processors_), 1);
        return kernel / kernel(most, most);
    }

    double variance(Source source) const { return std::exp(2 * logs_[source]); }

    MatrixXd covariance(const LogDeviations& logs) const {
        MatrixXd sum = constant_kernel_;
        sum.diagonal() += wild_variances_;
        for (std::size_t source = 0; source < source_count; ++source)
            sum += std::exp(2 * logs[source]) * kernels_[source];
        return sum;
    }

    MatrixXd work_kernel() const {
        MatrixXd sum = line_kernel_ + variance(bend_of_work) * bend_kernel_;
        sum.diagonal().array() += variance(work_of_each_size);
        return sum;
    }

    /// Corrects a draw of the work's own curve, and one of the caches' effect, by the gains at the timings. Returns the
    /// whole of ln W at the timed sizes, less its line, and the caches' effect on each count against the fewest.
    std::pair<VectorXd, MatrixXd> with_work(const VectorXd& work, const VectorXd& caches, const VectorXd& gains) const {
        const VectorXd corrected =
            caches + variance(own_caches) * (along_shares_ * (share_weights_(knot_, Eigen::all).transpose() * gains));
        MatrixXd effect =
            VectorXd(share_weights_ * corrected).reshaped(lattice_.sizes.count(), lattice_.counts.count());
        VectorXd whole = work + work_kernel()(Eigen::all, timed_size_) * gains;
        for (Index k = 0; k < whole.size(); ++k)
            whole[k] += effect(lattice_.sizes.at(lattice_.timed_sizes.places[k]), 0);
        effect.colwise() -= VectorXd(effect.col(0));
        return {whole, effect};
    }

    /// What is left of the times for the Gaussian parts, given each point's T_o/W.
    VectorXd residuals_of(const VectorXd& overheads) const {
        return log_costs_ - work_line_(timed_size_) - VectorXd(overheads.array().log1p());
    }

    /// Makes ln(1 + T_o/W) linear in the factors, around these values of T_o/W.
    void linearise(const VectorXd& overheads) {
        const double least_p = std::exp2(lattice_.counts.places.front());
        shares_ = MatrixXd::NullaryExpr(count_, std::ssize(overhead_terms()), [&](Index i, Index t) {
            const OverheadTerm& term = overhead_terms()[t];
            return processors_[i] == 0 ? 0
                                       : term.of_processors(timings_[i].p, least_p) *
                                             term.of_size(timings_[i].size, log_work_[timed_size_[i]]);
        });
        const VectorXd efficiencies = (overheads.array() + 1).inverse();
        columns_ = efficiencies.asDiagonal() * shares_;
        scales_ = columns_.colwise().maxCoeff().cwiseMax(1e-300).cwiseInverse();
        columns_ *= scales_.asDiagonal();
        target_ = residuals_of(overheads) + overheads.cwiseProduct(efficiencies);
    }

    VectorXd factors_of(const Terms& law, const VectorXd& of_columns) const {
        return of_columns.cwiseMax(0).cwiseProduct(scales_(law));
    }

    LawPosterior posterior(const Eigen::LLT<MatrixXd>& root, const Terms& law) const {
        MatrixXd columns = columns_(Eigen::all, law);
        // Eigen 3.4 reads the first element even of a matrix with no columns.
        if (!law.empty()) root.matrixL().solveInPlace(columns);
        return {columns, root.matrixL().solve(target_)};
    }

    Laws likely_laws() const {
        const MatrixXd columns = root_.matrixL().solve(columns_);
        const VectorXd target = root_.matrixL().solve(target_);
        Laws laws{{Terms{}}};
        std::vector<double> costs;
        // The cost of folding rises with the ranks, and a real machine does not have it.
        const bool is_folded = std::ranges::any_of(timings_, &Timing::is_folded);
        for (const OverheadTerm& term : overhead_terms())
            costs.push_back(-2 * std::log(is_folded && term.outgrows_p() ? DBL_MIN : term.prior));
        law_search.run(columns, target, costs, [&](std::span<const TermSum> sums) {
            for (const TermSum& sum : sums) laws.terms.push_back(sum.terms);
            return true;
        });
        VectorXd scores(std::ssize(laws.terms));
        for (Index k = 0; const Terms& law : laws.terms) {
            // A law's terms can come in any order.
            scores[k] = laws.posteriors.emplace_back(columns(Eigen::all, law), target).log_evidence +
                        std::lgamma(law.size() + 1.0) + law.size() * std::log(odds_of_a_term);
            for (const Index term : law) scores[k] -= costs[term] / 2;
            ++k;
        }
        const VectorXd weights = (scores.array() - scores.maxCoeff()).exp();
        laws.pick = {weights.begin(), weights.end()};
        return laws;
    }

    /// Metropolis steps on each deviation, and in between on the strays together, with and without the noise. The steps
    /// are of several lengths, since the data may pin a deviation down or leave it open.
    void choose_deviations(const Terms& law) {
        const auto score = [&](const LogDeviations& logs, const Eigen::LLT<MatrixXd>& root) {
            return log_prior(logs) + posterior(root, law).log_evidence -
                   root.matrixLLT().diagonal().array().log().sum();
        };
        double current = score(logs_, root_);
        for (std::size_t step = 0; step < 2 * source_count; ++step) {
            LogDeviations tried = logs_;
            const double shift = normal_(random_);
            if (step % 2 == 0) {
                tried[step / 2] += 1.5 * shift;
            } else {
                const bool moves_noise = step % 4 == 1;
                for (std::size_t source = moves_noise ? each_point : each_count; source <= own_caches; ++source)
                    tried[source] += shift * (step % 3 == 0 ? 0.4 : moves_noise ? 1 : 3);
            }
            if (std::ranges::min(tried) < 2 * std::log(least_deviation) || std::ranges::max(tried) > 1) continue;
            Eigen::LLT<MatrixXd> root(covariance(tried));
            if (root.info() != Eigen::Success) continue;
            if (const double other = score(tried, root); std::log(uniform_(random_)) < other - current) {
                std::tie(logs_, current) = std::tie(tried, other);
                root_ = std::move(root);
            }
        }
    }

    /// Each point is judged by how far it lies from what all the others predict.
    void choose_wild_points(const VectorXd& residuals) {
        MatrixXd precision = root_.solve(MatrixXd::Identity(count_, count_));
        for (Index i = 0; i < count_; ++i) {
            const double miss = precision.col(i).dot(residuals) / precision(i, i);
            const double tame = std::max(1 / precision(i, i) - wild_variances_[i], square(least_deviation));
            const auto density = [&](double variance) { return -(square(miss) / variance + std::log(variance)) / 2; };
            const double odds_against =
                std::exp(density(tame) - density(tame + wild_variance)) * (1 / wild_chances_[i] - 1);
            const double chosen = uniform_(random_) * (1 + odds_against) < 1 ? wild_variance : 0;
            if (std::exchange(wild_variances_[i], chosen) == chosen) continue;
            root_.compute(covariance(logs_));
            precision = root_.solve(MatrixXd::Identity(count_, count_));
        }
    }

    MatrixXd normals(Index rows, Index columns = 1) {
        return MatrixXd::NullaryExpr(rows, columns, [this] { return normal_(random_); });
    }

    /// A square root of a covariance that may be singular.
    static MatrixXd root_of(MatrixXd covariance) {
        covariance.diagonal().array() += 1e-12 * (1 + covariance.diagonal().maxCoeff());
        return covariance.llt().matrixL();
    }

    /// Makes the draws from `first` to `end`. Each is a draw of the prior, corrected by its misses at the points.
    void keep(const Laws& laws, Index first, Index end) {
        MatrixXd of_counts = MatrixXd::Zero(lattice_.counts.count(), lattice_.counts.count());
        for (const Source source : {going_parallel, walk, trend}) of_counts += variance(source) * along_counts(source);
        const MatrixXd work_root = root_of(work_kernel());
        const MatrixXd caches_root = root_of(variance(own_caches) * along_shares_);
        const MatrixXd sizes_root = root_of(along_sizes_);
        const MatrixXd counts_root = root_of(of_counts);
        VectorXd noise = wild_variances_.array() + square(least_deviation);
        for (const Source source : {each_point, each_baseline, visits})
            noise += variance(source) * kernels_[source].diagonal();

        for (Index draw = first; draw < end; ++draw) {
            const std::size_t picked = laws.pick(random_);
            const Terms& law = laws.terms[picked];
            const LawPosterior& known = laws.posteriors[picked];
            const VectorXd shifted = columns_(Eigen::all, law).transpose() * root_.solve(shifts_.col(draw));
            const VectorXd factors =
                factors_of(law, known.mean + known.root.solve(shifted) +
                                    known.root.matrixU().solve(VectorXd(normals(known.mean.size()))));
            surfaces_.factors(draw, law) = factors.transpose();

            const VectorXd work = work_root * normals(work_root.rows());
            const VectorXd caches = caches_root * normals(caches_root.rows());
            MatrixXd discrepancy =
                sizes_root * normals(sizes_root.rows(), counts_root.rows()) * counts_root.transpose();
            const VectorXd noise_of_counts = normals(counts_root.rows()) * std::sqrt(variance(each_count));
            const VectorXd gains = root_.solve(
                VectorXd(residuals_of(shares_(Eigen::all, law) * factors) + shifts_.col(draw) - work(timed_size_) -
                         share_weights_(knot_, Eigen::all) * caches - discrepancy.reshaped()(knot_) -
                         noise_of_counts(processors_) - noise.cwiseSqrt().cwiseProduct(normals(count_))));
            const auto [whole_work, of_caches] = with_work(work, caches, gains);
            discrepancy +=
                of_caches + along_sizes_(Eigen::all, size_) * gains.asDiagonal() * of_counts(processors_, Eigen::all);
            // What all the sizes of one count share may be noise or the machine's, so a new study may find it again.
            discrepancy.rightCols(discrepancy.cols() - 1).array() +=
                normal_(random_) * std::sqrt(2 * variance(each_count));
            surfaces_.strays[draw] = discrepancy.reshaped()(knot_).cwiseAbs().maxCoeff();
            surfaces_.discrepancy.row(draw) = discrepancy.reshaped().transpose();
            surfaces_.log_work.row(draw) = (work_line_ + whole_work).transpose();
            surfaces_.work_bend[draw] = std::sqrt(variance(bend_of_work));
        }

        const double scatter = variance(each_point) + variance(visits) * usual_error_;
        surfaces_.scatter += std::sqrt(scatter) / kept_rounds;
        surfaces_.baseline_scatter += std::sqrt(scatter + variance(each_baseline)) / kept_rounds;
        for (Index i = 0; i < count_; ++i) surfaces_.wildness[i] += wild_variances_[i] / wild_variance / kept_rounds;
    }

    std::span<const Timing> timings_;
    const Lattice& lattice_;
    Index count_;
    /// Each timing's knots.
    std::vector<Index> timed_size_, size_, processors_, knot_;
    std::vector<double> wild_chances_;
    VectorXd log_costs_;
    /// What each draw adds to each timing's log cost.
    MatrixXd shifts_;

    VectorXd work_line_;
    MatrixXd line_kernel_, bend_kernel_, along_sizes_, along_shares_, share_weights_;
    /// Between the timings.
    std::array<MatrixXd, source_count> kernels_;
    MatrixXd constant_kernel_;
    double usual_error_ = 0;

    LogDeviations logs_{};
    VectorXd wild_variances_;
    VectorXd log_work_;
    Eigen::LLT<MatrixXd> root_;
    /// Each term's part of T_o/W at each timing; and the linear problem, whose columns are scaled to at most 1.
    MatrixXd shares_, columns_;
    VectorXd scales_, target_;

    std::mt19937_64 random_{1};
    std::normal_distribution<> normal_;
    std::uniform_real_distribution<> uniform_;
    SampledSurfaces surfaces_;
};

}  // namespace

SampledSurfaces sample_surfaces(std::span<const Timing> timings, const Lattice& lattice) {
    return Sampler(timings, lattice).run();
}

}  // namespace isoscope
