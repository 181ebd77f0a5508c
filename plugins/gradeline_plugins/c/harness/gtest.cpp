// Lists and runs GoogleTest's tests.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "runner.hpp"

namespace {

using gradeline::Status;

class Listener : public testing::EmptyTestEventListener {
public:
    std::map<const testing::TestInfo*, size_t> numbers;

private:
    bool threw = false;

    void OnTestStart(const testing::TestInfo& test) override {
        threw = false;
        gradeline::start(numbers[&test]);
    }

    void OnTestPartResult(const testing::TestPartResult& part) override {
        if (part.passed()) return;
        threw |= part.failed() && !part.file_name();
        gradeline::note(part.summary(), part.file_name(), std::max(part.line_number(), 0));
    }

    void OnTestEnd(const testing::TestInfo& test) override {
        const auto& all = *testing::UnitTest::GetInstance();
        // The tests of a suite whose set-up fails are only marked as skipped.
        bool set_up_failed = all.current_test_suite()->ad_hoc_test_result().Failed();
        if (threw || set_up_failed) gradeline::finish(Status::error);
        else if (test.result()->Failed()) gradeline::finish(Status::failed);
        else gradeline::finish(test.result()->Skipped() ? Status::skipped : Status::passed);
    }
};

bool is_disabled(const std::string& name) {
    return name.rfind("DISABLED_", 0) == 0 || name.find("/DISABLED_") != std::string::npos;
}

}  // namespace

void gradeline_run(int argc, char** argv, gradeline_main_function own_main) {
    testing::InitGoogleTest(&argc, argv);
    auto& all = *testing::UnitTest::GetInstance();
    auto* listener = new Listener();
    std::vector<gradeline::Test> tests;
    for (int suite = 0; suite < all.total_test_suite_count(); suite++) {
        for (int at = 0; at < all.GetTestSuite(suite)->total_test_count(); at++) {
            const testing::TestInfo* test = all.GetTestSuite(suite)->GetTestInfo(at);
            listener->numbers[test] = tests.size();
            std::string group = test->test_suite_name(), name = test->name();
            bool disabled = is_disabled(group) || is_disabled(name);
            tests.push_back({test->file(), size_t(test->line()), group, name, disabled});
        }
    }
    if (gradeline::orders().listing) return gradeline::list(tests);
    std::string filter;
    for (size_t test : gradeline::orders().tests) {
        filter += tests.at(test).group + "." + tests.at(test).name + ":";
    }
    GTEST_FLAG_SET(filter, filter);
    // GoogleTest takes no list as an order, but it can shuffle.
    if (const char* order = getenv("GRADELINE_ORDER")) {
        GTEST_FLAG_SET(shuffle, true);
        GTEST_FLAG_SET(random_seed, 1 + atoi(order));
    }
    delete all.listeners().Release(all.listeners().default_result_printer());
    all.listeners().Append(listener);
    std::ignore = gradeline::orders().own_main && own_main ? own_main(argc, argv) : all.Run();
}
