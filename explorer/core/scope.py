"""Where a verdict applies, and how far the rules behind it were verified."""

from dataclasses import dataclass
from enum import StrEnum


class Evidence(StrEnum):
    """Checked rules agree with the compiler's own code, run on a CPU. Nothing ran on a device."""

    CHECKED = "checked"
    PARTLY_CHECKED = "partly_checked"
    READ = "read"


_EVIDENCE_WORDS = {
    Evidence.CHECKED: "rules checked on a CPU",
    Evidence.PARTLY_CHECKED: "rules partly checked, partly only read",
    Evidence.READ: "rules only read, not run",
}


@dataclass(frozen=True, slots=True)
class Scope:
    """`route` says how a program reaches these rules, and `excludes` what does not. `commit` is None if unknown."""

    chips: tuple[str, ...]
    route: str
    excludes: str
    source: str
    commit: str | None
    evidence: Evidence
    only_read: str

    @property
    def line(self) -> str:
        source = " ".join(filter(None, [self.source, self.commit]))
        return f"For {' and '.join(self.chips)}, {self.route} · {source} · {_EVIDENCE_WORDS[self.evidence]}"

    @property
    def details(self) -> str:
        return f"Not for {self.excludes}. Only read in the source: {self.only_read}. Nothing ran on an Ascend device."


ASCEND_950, ASCEND_910B = "Ascend 950", "Ascend 910B"
FUSED_GATHER = Scope(
    (ASCEND_950,),
    "if fused by torch.compile with the ascendc back end",
    "eager mode, the default Triton back end, GE's unfused gathers, or Ascend 910B and 910C",
    "graph-autofusion",
    "f97799d3",
    Evidence.PARTLY_CHECKED,
    "which candidate runs, the scheduler's checks and the threads' arithmetic",
)
JULY_COMMIT = "8d0b4fbc"
ONLY_950_FUSES_GATHERS = "only Ascend 950 fuses a gather, and other chips run it as a separate operator"
