"""One figure beside its peer, and the plot of them all."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Result:
    name: str
    ours: float
    peer: float
    unit: str
    target: float  # for ours / peer
    higher_is_better: bool = False
    detail: str = ""

    @property
    def ratio(self) -> float:
        return self.ours / self.peer

    @property
    def used(self) -> float:
        """The share of the target's allowance that was used: 1 or less meets it."""
        return self.target / self.ratio if self.higher_is_better else self.ratio / self.target

    def __str__(self) -> str:
        figures = (
            f"{self.ours:.3g} against {self.peer:.3g} {self.unit}, ratio {self.ratio:.3g} (target {self.target:.3g})"
        )
        return f"{'met   ' if self.used <= 1 else 'MISSED'} {self.name}: {figures} {self.detail}"


def plot(results: list[Result], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 0.38 * len(results) + 1), layout="constrained")
    axes = figure.subplots()
    colours = ["#2f6f8f" if result.used <= 1 else "#b5482f" for result in results]
    bars = axes.barh([result.name for result in results], [result.used for result in results], color=colours)
    axes.bar_label(bars, [f"{r.ours:.3g} / {r.peer:.3g} {r.unit}" for r in results], padding=4, fontsize=8)
    axes.axvline(1, color="black", linewidth=1, linestyle="--")
    axes.set(
        xlabel="Share of the target's allowance (1 or less meets it)",
        xlim=(0, 0.45 + max(1, *(r.used for r in results))),
    )
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, dpi=110)
