// Lists and runs the tests of Catch2, version 2 or 3.
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#include <catch2/internal/catch_istream.hpp>
#include <catch2/internal/catch_run_context.hpp>
#include <catch2/reporters/catch_reporter_streaming_base.hpp>
#define VERSION_3
#else
#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include "catch2.hpp"
#endif

#include "runner.hpp"

namespace {

using gradeline::Status;

bool threw, skipped;

void note(const Catch::AssertionStats& stats) {
    const Catch::AssertionResult& result = stats.assertionResult;
    if (result.isOk()) return;
    std::string message;
    if (result.getResultType() == Catch::ResultWas::ThrewException) {
        threw = true;
        message = "An exception was thrown, and not caught:\n";
    } else if (result.hasExpression()) {
        message = result.getExpressionInMacro() + "\n";
        if (result.hasExpandedExpression()) {
            message += "was: " + result.getExpandedExpression() + "\n";
        }
        if (result.getResultType() == Catch::ResultWas::DidntThrowException) {
            message += "No exception was thrown.\n";
        }
    }
    if (result.hasMessage()) message += std::string(result.getMessage()) + "\n";
    for (const auto& info : stats.infoMessages) {
        if (info.message != std::string(result.getMessage())) message += info.message + "\n";
    }
    gradeline::note(message, result.getSourceInfo().file, result.getSourceInfo().line);
}

#ifdef VERSION_3

struct Reporter : Catch::StreamingReporterBase {
    using StreamingReporterBase::StreamingReporterBase;
    void assertionEnded(const Catch::AssertionStats& stats) override { note(stats); }
};

// Catch2 puts in its own signal handlers just before a test's body.
struct Guarded : Catch::ITestInvoker {
    const Catch::TestCaseHandle& test;
    explicit Guarded(const Catch::TestCaseHandle& test) : test(test) {}
    void prepareTestCase() override { test.prepareTestCase(); }
    void tearDownTestCase() override { test.tearDownTestCase(); }
    void invoke() const override {
        gradeline::catch_crashes();
        test.invoke();
    }
};

Catch::Totals run(const Catch::TestCaseHandle& test) {
    Catch::ConfigData data;
    data.rngSeed = 1;
    Catch::Config config(data);
    Catch::getCurrentMutableContext().setConfig(&config);
    Catch::ReporterConfig reporting(&config, Catch::makeStream(""), Catch::ColourMode::None, {});
    Catch::RunContext context(&config, Catch::Detail::make_unique<Reporter>(std::move(reporting)));
    Guarded guarded(test);
    auto* info = const_cast<Catch::TestCaseInfo*>(&test.getTestCaseInfo());
    auto totals = context.runTest({info, &guarded});
    skipped = totals.testCases.skipped;
    return totals;
}

#else

struct Reporter : Catch::StreamingReporterBase<Reporter> {
    using StreamingReporterBase::StreamingReporterBase;
    void assertionStarting(const Catch::AssertionInfo&) override {}
    bool assertionEnded(const Catch::AssertionStats& stats) override { return note(stats), true; }
};

Catch::Totals run(const Catch::TestCase& test) {
    auto config = std::make_shared<Catch::Config>(Catch::ConfigData());
    Catch::RunContext context(config, std::make_unique<Reporter>(Catch::ReporterConfig(config)));
    return context.runTest(test);
}

#endif

}  // namespace

void gradeline_run(int, char**, gradeline_main_function) {
    const auto& all = Catch::getRegistryHub().getTestCaseRegistry().getAllTests();
    if (gradeline::orders().listing) {
        std::vector<gradeline::Test> tests;
        for (const auto& test : all) {
            const auto& info = test.getTestCaseInfo();
            const auto& place = info.lineInfo;
            tests.push_back({place.file, place.line, "", info.name, info.isHidden()});
        }
        return gradeline::list(tests);
    }
    for (size_t test : gradeline::orders().tests) {
        gradeline::start(test);
        threw = skipped = false;
        bool failed = run(all.at(test)).testCases.failed;
        if (failed) gradeline::finish(threw ? Status::error : Status::failed);
        else gradeline::finish(skipped ? Status::skipped : Status::passed);
    }
}
