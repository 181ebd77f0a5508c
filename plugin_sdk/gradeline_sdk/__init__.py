"""Everything that a plugin needs. Plugins import nothing else of Gradeline's."""

from .base import Frozen
from .commands import (
    JARS,
    TOOLCHAIN,
    WORK,
    Budget,
    Command,
    Completed,
    Ending,
    Folder,
    Limit,
    Limits,
    Process,
    Toolchain,
)
from .comparing import Comparer, difference
from .components import component_tests_step
from .components.definitions import ComponentSyntax, Definition, Stub
from .context import Context
from .dialect import Dialect, split_list
from .errors import GraderError, ToolFailure
from .examining.conditions import declare_expected
from .examining.examiner import Examiner
from .explanations import Explanations
from .files import Files, as_utf8, decode, digest, is_text, matches, under
from .fragments import fragment_step
from .fragments.syntax import FragmentSyntax, Objection
from .host import Host, Project
from .images import Image, ImageOptions
from .images.output import readable
from .importers import CannotImport, Foreign, Imported, Importer
from .inputs import InputOptions
from .lazy import lazy
from .program import MEMORY_MB, Program, Programs, declared_toolchain
from .quality import quality_steps
from .quality.bench import Bench, Status, Target, Trial
from .quality.lab import Judgement, Lab
from .quality.language import (
    Helper,
    Inspection,
    Mutant,
    Rig,
    Smell,
    Subject,
    Testable,
    Work,
    WrittenTest,
)
from .reports import ReportFormat, read_report
from .reports.report import ToolReport, UnreadableReport, reported_file
from .results import (
    Attachment,
    Counter,
    Factor,
    FileCoverage,
    Finding,
    Frame,
    LineState,
    Outcome,
    Plot,
    Printout,
    Result,
    Series,
    Source,
    StepResult,
    TestResult,
    Verdict,
    Visibility,
    share_left,
    share_passed,
)
from .rules import rules_step
from .rules.survey import Construct, Routine, Survey
from .runs import Runs, set_up
from .standard import standard_steps
from .standard.language import Build, Language, Review, StyleOptions
from .standard.shared import NOT_COMPILED, tally
from .standard.student_tests import CoverageOptions, coverage_outcome
from .standard.style import priced
from .steps import Hooks, Options, Step, hookimpl, step
from .stops import explain_stop
from .suite import SuiteOptions, SuiteRun, run_suite
from .tampering import tampering_note
from .tokens import Syntax, Token, Tokeniser, split_at_braces
from .variants import Origin, Piece, Variant

__all__ = [
    "JARS",
    "MEMORY_MB",
    "NOT_COMPILED",
    "TOOLCHAIN",
    "WORK",
    "Attachment",
    "Bench",
    "Budget",
    "Build",
    "CannotImport",
    "Command",
    "Comparer",
    "Completed",
    "ComponentSyntax",
    "Construct",
    "Context",
    "Counter",
    "CoverageOptions",
    "Definition",
    "Dialect",
    "Ending",
    "Examiner",
    "Explanations",
    "Factor",
    "FileCoverage",
    "Files",
    "Finding",
    "Folder",
    "Foreign",
    "FragmentSyntax",
    "Frame",
    "Frozen",
    "GraderError",
    "Helper",
    "Hooks",
    "Host",
    "Image",
    "ImageOptions",
    "Imported",
    "Importer",
    "InputOptions",
    "Inspection",
    "Judgement",
    "Lab",
    "Language",
    "Limit",
    "Limits",
    "LineState",
    "Mutant",
    "Objection",
    "Options",
    "Origin",
    "Outcome",
    "Piece",
    "Plot",
    "Printout",
    "Process",
    "Program",
    "Programs",
    "Project",
    "ReportFormat",
    "Result",
    "Review",
    "Rig",
    "Routine",
    "Runs",
    "Series",
    "Smell",
    "Source",
    "Status",
    "Step",
    "StepResult",
    "Stub",
    "StyleOptions",
    "Subject",
    "SuiteOptions",
    "SuiteRun",
    "Survey",
    "Syntax",
    "Target",
    "TestResult",
    "Testable",
    "Token",
    "Tokeniser",
    "ToolFailure",
    "ToolReport",
    "Toolchain",
    "Trial",
    "UnreadableReport",
    "Variant",
    "Verdict",
    "Visibility",
    "Work",
    "WrittenTest",
    "as_utf8",
    "component_tests_step",
    "coverage_outcome",
    "declare_expected",
    "declared_toolchain",
    "decode",
    "difference",
    "digest",
    "explain_stop",
    "fragment_step",
    "hookimpl",
    "is_text",
    "lazy",
    "matches",
    "priced",
    "quality_steps",
    "read_report",
    "readable",
    "reported_file",
    "rules_step",
    "run_suite",
    "set_up",
    "share_left",
    "share_passed",
    "split_at_braces",
    "split_list",
    "standard_steps",
    "step",
    "tally",
    "tampering_note",
    "under",
]
