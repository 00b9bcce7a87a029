import pytest

from explorer import analyze
from explorer.core.kinds import KINDS
from explorer.formats.samples import load_sample, sample_paths

ROLL = {"version": 1, "kind": "roll", "shape": [64, 512, 512], "shifts": [1], "dims": [1], "dtype": "float32"}
SPLIT = {"version": 1, "kind": "split", "shape": [4096, 4096], "sections": 2}
VIEW = {"version": 1, "kind": "view", "sizes": [4, 8], "strides": [8, 1]}


@pytest.mark.parametrize("kind", KINDS)
def test_a_report_says_where_it_applies(kind):
    scope = analyze(load_sample(next(iter(sample_paths(kind))))).document()["scope"]
    assert all(scope[key] for key in ("chips", "route", "excludes", "source", "only_read"))
    assert scope["evidence"] in ("checked", "partly_checked", "read")
    assert bool(scope["commit"]) == (kind != "memory")


@pytest.mark.parametrize(
    ("case", "platform", "cores", "chip"),
    [
        (ROLL, "ascend950", 64, "Ascend 950"),
        (ROLL, "ascend950pr_9579", 56, "Ascend 950PR_9579"),
        (ROLL, "Ascend950PR_9599", 72, "Ascend 950PR_9599"),
        (ROLL, {"cores": 56}, 56, "Ascend 950PR_9579"),
        (ROLL, {"cores": 7}, 7, "Ascend 950 with custom parameters"),
        (ROLL, "teaching", 4, "an invented teaching chip"),
        (SPLIT, "910B4", 40, "Ascend 910B4"),
        (SPLIT, "teaching", 4, "an invented teaching chip"),
    ],
)
def test_the_scope_names_the_chip_whose_figures_were_used(case, platform, cores, chip):
    report = analyze(case | {"platform": platform})
    assert (report.case.hardware.cores, report.scope.chips) == (cores, (chip,))
    assert ("teaching chip" in report.verdict.headline) == (platform == "teaching")


@pytest.mark.parametrize(
    ("case", "platform", "reason"),
    [
        (ROLL, "Ascend910B", "older chips run a transpose, a roll and a transpose"),
        (ROLL, "ascend950dt", "choose from ascend950, ascend950pr_9579, ascend950pr_9599"),
        (ROLL, "teachng", "did you mean 'teaching'?"),
        (SPLIT, "ascend950", "written for Ascend 910B only"),
        ({"version": 1, "kind": "graph", "nodes": []}, "ascend310p", "read for these two chip families only"),
        (VIEW, "ascend910b", "only Ascend 950 fuses a gather"),
    ],
)
def test_a_chip_that_is_not_modelled_is_refused_with_the_reason(case, platform, reason):
    report = analyze(case | {"platform": platform})
    assert (report.status, report.findings[0].field) == ("invalid", "platform")
    assert reason in report.verdict.reason


@pytest.mark.parametrize("sections", [2, 0])
def test_a_splits_verdict_says_which_kernel_it_is_about(sections):
    reason = analyze(SPLIT | {"sections": sections}).verdict.reason
    assert "the community's experimental kernel, not torch.split" in reason
