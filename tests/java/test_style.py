"""Checkstyle and PMD, and what their findings cost."""

import pytest

from tests.java.support import BOTH, LIFT, edited, grade, step

UNTIDY = edited(
    LIFT,
    "return floor == 0;",
    'int Spare = 1; // NOPMD\n if (floor > 9) return "a" == toString();\n return true;',
)
CHECKSTYLE = """<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker"><module name="TreeWalker"><module name="{}"/></module></module>"""
PMD = """<ruleset name="own" xmlns="http://pmd.sourceforge.net/ruleset/2.0.0"><description/>
<rule ref="category/java/{}"/></ruleset>"""


def styled(grader, files, options="", assignment=None):
    return grade(grader, files, {"style": f"points = 10\n{options}"}, assignment)


def test_tidy_code_has_no_findings(grader):
    result = styled(
        grader, BOTH | {"LiftTest.java": BOTH["LiftTest.java"].replace(" e)", " expected)")}
    )
    assert (step(result, "style").findings, result.score) == ((), 10)


def test_both_tools_find_their_faults_despite_suppression(grader):
    result = styled(grader, {"Lift.java": UNTIDY})
    assert sorted((it.line, it.rule) for it in step(result, "style").findings) == [
        (17, "LocalVariableName"),
        (17, "UnusedLocalVariable"),
        (18, "NeedBraces"),
        (18, "UseEqualsToCompareStrings"),
    ]
    assert result.score == 8


def test_deductions_are_capped_for_each_rule(grader):
    loose = edited(LIFT, "return floor;", "if (floor > 10) floor--;\n" * 9 + "return floor;")
    assert styled(grader, {"Lift.java": loose}).score == 8
    cheap = "rules = { NeedBraces = { deduction_percent = 1 } }"
    assert styled(grader, {"Lift.java": loose}, cheap).score == 9.1


def test_the_instructors_own_rules_replace_the_defaults(grader):
    assignment = {
        "rules/c.xml": CHECKSTYLE.format("MagicNumber"),
        "p.xml": PMD.format("codestyle.xml/ShortClassName"),
    }
    options = 'checkstyle = "rules/c.xml"\npmd = "p.xml"'
    findings = step(styled(grader, {"Lift.java": LIFT}, options, assignment), "style").findings
    assert [(it.line, it.rule) for it in findings] == [(2, "ShortClassName"), (9, "MagicNumber")]


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ('checkstyle = "r.xml"', CHECKSTYLE.format("NoSuchCheck")),
        ('pmd = "r.xml"', PMD.format("codestyle.xml/NoSuchRule")),
        ('pmd = "absent.xml"', ""),
    ],
)
def test_broken_rules_are_the_assignments_fault(grader, options, rules):
    assert styled(grader, BOTH, options, {"r.xml": rules}).status == "grader_error"


def test_provided_and_excluded_files_are_not_checked(grader):
    files = {"Lift.java": LIFT, "old.java": "class old { }", "given.java": "class given { }"}
    result = styled(
        grader, files, 'exclude = ["old.java"]', {"provided/given.java": "class given { }"}
    )
    assert result.score == 10


def test_a_file_that_cannot_be_parsed_loses_its_share(grader):
    broken = "class Broken {".ljust(len(LIFT))
    assert styled(grader, {"Lift.java": LIFT, "Broken.java": broken}).score == 5


def test_checks_that_use_xpath_work(grader):
    rules = CHECKSTYLE.format('MatchXpath"><property name="query" value="//LITERAL_THROW')
    assignment = {"c.xml": rules.replace('"/></module>', '"/></module></module>')}
    result = styled(grader, {"Lift.java": LIFT}, 'checkstyle = "c.xml"', assignment)
    assert [it.line for it in step(result, "style").findings] == [7]
