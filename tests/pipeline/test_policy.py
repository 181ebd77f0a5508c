"""Which packages may be named, and what an untrusted schema may do."""

import pytest
from gradeline_pipeline import PackageRule, Policy
from gradeline_pipeline.plugins.guest import exempt_packages
from gradeline_pipeline.plugins.installed import installed_plugins
from gradeline_pipeline.plugins.schema import model_of
from gradeline_pipeline.settings import SettingsError, validate
from gradeline_sdk import GraderError, Toolchain

SMUGGLED = {
    "conda": [
        "other::numpy",
        "numpy[channel=other]",
        "numpy [url=x]",
        "./a",
        "a-1-0.conda",
        "--channel",
        "num*",
        "a\nb",
        "",
    ],
    "pypi": [
        "a @ file:a",
        "-r a",
        "--pre",
        "../a",
        "a-1-py3-none-any.whl",
        "a.tar.gz",
        "a --pre",
        "a==1 --pre",
        "a; os_name",
    ],
    "maven": ["a:b", "-Da:b:1", "a:b:1</version>", "a:b:${x}", "a:b:1..2", "a:b:[1,)"],
}


def check(registry, spec, **rule):
    Policy(**{registry: PackageRule(**rule)}).check_packages(Toolchain(**{registry: [spec]}), ())


@pytest.mark.parametrize(("registry", "spec"), [(r, s) for r in SMUGGLED for s in SMUGGLED[r]])
def test_a_spec_is_only_a_name_and_a_version(registry, spec):
    with pytest.raises(GraderError, match="only a name and a version"):
        check(registry, spec)


@pytest.mark.parametrize(
    ("registry", "spec", "pattern"),
    [
        ("conda", "swi-prolog", "swi*"),
        ("conda", "gxx_linux-64 >=14,<15", "gxx_linux-64"),
        ("conda", "python=3.13.*=*_cp313", "python"),
        ("pypi", "Scikit_Learn[tests]~=1.7", "scikit-learn"),
        ("pypi", "jaraco.zip-tools==1", "jaraco*"),
        ("maven", "org.junit.jupiter:junit-jupiter:6.1.3:tests", "org.junit.*:*"),
    ],
)
def test_patterns_allow_and_deny_by_name(registry, spec, pattern):
    check(registry, spec, allow=(pattern,))
    for rule in ({"allow": ("other",)}, {"allow": (pattern,), "deny": (pattern,)}):
        with pytest.raises(GraderError, match="not allowed"):
            check(registry, spec, **rule)


def test_what_installed_plugins_use_is_always_allowed():
    nothing = PackageRule(allow=())
    policy = Policy(conda=nothing, pypi=nothing, maven=nothing)
    for plugin in installed_plugins():
        policy.check_packages(plugin.toolchain, exempt_packages())
    with pytest.raises(GraderError):
        policy.check_packages(Toolchain(conda=("openjdk=8",)), exempt_packages())


def test_a_schema_cannot_keep_the_server_busy():
    endless = {"anyOf": [{"type": "array", "items": {"$ref": "#/$defs/a"}}] * 50}
    properties = {
        "deep": {"$ref": "#/$defs/a"},
        "elsewhere": {"$ref": "other.json"},
        "slow": {"type": "string", "pattern": "^(a+)+$"},
        "model_config": {"type": "string", "pattern": "(?=unsupported)"},
    }
    schema = {"$defs": {"a": endless}, "properties": dict(reversed(properties.items()))}
    options = {"deep": [], "elsewhere": 1, "slow": "a" * 99 + "!", "model_config": ""}
    with pytest.raises(SettingsError, match=r"^here: `slow` should match[^\n]*$"):
        validate(model_of(schema), options, "here")
