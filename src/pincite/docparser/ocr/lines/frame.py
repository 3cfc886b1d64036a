"""The upright frame of a page: the transform that undoes a turn, a skew and the slant of a hand-held camera."""

from dataclasses import dataclass

import cv2
import numpy as np

from pincite.docparser.ocr.lines.line_models import Floats, Pixels

_LONG = 4.0  # a line at least this many times as long as it is high shows its direction
_LEAST_SLANT = 0.006  # radians over the page; less is noise


@dataclass(frozen=True, slots=True)
class Frame:
    matrix: Floats  # from the picture's pixels to upright ones, at about the same scale
    size: tuple[int, int]

    def upright(self, points: Floats) -> Floats:
        return _mapped(self.matrix, points)

    def original(self, points: Floats) -> Floats:
        return _mapped(np.linalg.inv(self.matrix), points)

    def warp(self, picture: Pixels) -> Pixels:
        warped: Pixels = cv2.warpPerspective(picture, self.matrix, self.size, borderMode=cv2.BORDER_REPLICATE)
        return warped

    def flipped(self) -> "Frame":
        return Frame(np.array([[-1, 0, self.size[0]], [0, -1, self.size[1]], [0, 0, 1]]) @ self.matrix, self.size)


def find_frame(grey: Pixels, quadrangles: Floats) -> Frame:
    """Level, but perhaps upside down: only reading can tell."""
    height, width = grey.shape
    directions, lengths, heights = measure(quadrangles)
    long = lengths > _LONG * heights
    if not long.any():
        long = lengths > 2 * heights
    if not long.any():
        return Frame(np.eye(3), (width, height))
    directions, weights, centres = directions[long], lengths[long] ** 2, quadrangles[long].mean(axis=1)
    # The direction that most text shares, so that a slanted watermark or a note along the margin does not count.
    apart = (directions[None] - directions[:, None] + np.pi / 2) % np.pi - np.pi / 2
    chosen = int(((np.abs(apart) < 0.1) @ lengths[long]).argmax())
    near = np.abs(apart[chosen]) < 0.2
    offsets, weights, centres = apart[chosen][near], weights[near], centres[near]
    angle = directions[chosen] + weighted_median(offsets, weights)
    matrix = _rotation(angle) @ _shift(-width / 2, -height / 2)
    size = (height, width) if abs(np.sin(angle)) > 0.7 else (width, height)
    tilts = offsets + directions[chosen] - angle
    if fan := _fan(_mapped(matrix, centres)[:, 1], tilts, weights, size[1]):
        matrix = np.array([[1, 0, 0], [0, 1, 0], [fan[1], 0, 1]]) @ _rotation(fan[0]) @ matrix
    matrix = _rotation(_remaining_skew(grey, matrix)) @ matrix
    if fan := _fan(*_upright_strokes(grey, matrix), size[0]):
        matrix = np.array([[1, -fan[0], 0], [0, 1, 0], [0, fan[1], 1]]) @ matrix
    matrix = _shift(size[0] / 2, size[1] / 2) @ matrix
    corners = _mapped(matrix, quadrangles).reshape(-1, 2)
    # The frame grows, within reason, to hold text that was turned out of it.
    low, high = corners.min(axis=0).clip(-np.array(size), 0), corners.max(axis=0).clip(size, 2 * np.array(size))
    return Frame(_shift(*-low) @ matrix, (int(high[0] - low[0]), int(high[1] - low[1])))


def measure(quadrangles: Floats) -> tuple[Floats, Floats, Floats]:
    """The direction of each one's longer side, from -45 to 135 degrees; that side's length; and the shorter one's."""
    first = (quadrangles[:, 1] - quadrangles[:, 0] + quadrangles[:, 2] - quadrangles[:, 3]) / 2
    second = (quadrangles[:, 2] - quadrangles[:, 1] + quadrangles[:, 3] - quadrangles[:, 0]) / 2
    one, other = np.hypot(*first.T), np.hypot(*second.T)
    longer = np.where((one >= other)[:, None], first, second)
    directions = (np.arctan2(longer[:, 1], longer[:, 0]) + np.pi / 4) % np.pi - np.pi / 4
    return directions, np.maximum(one, other), np.minimum(one, other)


def weighted_median(values: Floats, weights: Floats) -> float:
    order = values.argsort()
    return float(values[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2)])


def _fan(positions: Floats, tilts: Floats, weights: Floats, extent: int) -> tuple[float, float] | None:
    """Parallel lines seen at a slant tilt by `a + b * position`. Gives (a, b) where the lines clearly agree on it."""
    kept = np.ones(len(positions), bool)
    for tolerance in (0.06, 0.025, 0.012):
        if kept.sum() < 3 or np.ptp(positions[kept]) < extent / 4:
            return None
        slope, middle = np.polyfit(positions[kept], tilts[kept], 1, w=np.sqrt(weights[kept]))
        kept = np.abs(tilts - middle - slope * positions) < tolerance
    if weights[kept].sum() < 0.7 * weights.sum() or not _LEAST_SLANT < abs(middle) + abs(slope) * extent < 0.7:
        return None
    return float(middle), float(slope)


def _remaining_skew(grey: Pixels, matrix: Floats) -> float:
    """Detected boxes are good to half a degree; rows of edges line up best at the true angle."""
    rows, columns = np.nonzero(cv2.absdiff(grey[2:, ::3], grey[:-2, ::3]) > 30)
    if len(rows) < 200:
        return 0.0
    points = _mapped(matrix, np.column_stack([3 * columns, rows])[:: 1 + len(rows) // 60_000].astype(float))
    dither = np.random.default_rng(0).random(len(points))

    def sharpness(angle: float) -> float:
        levels = points[:, 1] - angle * points[:, 0] + dither
        return float((np.bincount((levels - levels.min()).astype(int)).astype(float) ** 2).sum())

    return float(max(sorted(np.linspace(-0.01, 0.01, 21), key=abs), key=sharpness))


def _upright_strokes(grey: Pixels, matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Position, tilt and length of the table rules and paper edges that should be upright."""
    scale = min(1.0, 1000 / max(grey.shape))
    edges = cv2.Canny(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), 40, 100)
    found = cv2.HoughLinesP(edges, 1, np.pi / 720, 60, minLineLength=70, maxLineGap=2)
    ends = _mapped(matrix, (np.zeros(0) if found is None else found).reshape(-1, 2, 2) / scale)
    across, down = (ends[:, 1] - ends[:, 0]).T
    steep = np.abs(across) < 0.35 * np.abs(down)
    tilts = across[steep] / down[steep]
    return ends[steep, 0, 0] - tilts * ends[steep, 0, 1], tilts, np.abs(down[steep]) ** 2


def _mapped(matrix: Floats, points: Floats) -> Floats:
    lifted = points @ matrix[:, :2].T + matrix[:, 2]
    result: Floats = lifted[..., :2] / lifted[..., 2:]
    return result


def _rotation(angle: float) -> Floats:
    return np.array([[np.cos(angle), np.sin(angle), 0], [-np.sin(angle), np.cos(angle), 0], [0, 0, 1]])


def _shift(x: float, y: float) -> Floats:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)
