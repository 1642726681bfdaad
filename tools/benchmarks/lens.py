"""How well four edges fix a real lens: fit a chessboard's outer rows alone, and measure its inner corners.

python -m tools.benchmarks.lens FOLDER [--corners 9x6] [--square-mm 25]
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from calibration.frame.edge_fit import fit_edges
from calibration.mapping import Mapping
from calibration.pictures import size_px
from vision.sources.photos import open_photo

TARGET_MM = 1.0


def chessboard_px(picture, columns: int, rows: int):
    """(rows, columns, 2), or None. The finder and its refinement are OpenCV's, so they owe nothing to our fit."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    found, corners = cv2.findChessboardCorners(grey, (columns, rows))
    if not found:
        return None
    corners = cv2.cornerSubPix(grey, corners, (5, 5), (-1, -1), (cv2.TERM_CRITERIA_COUNT, 40, 0))
    return corners.reshape(rows, columns, 2).astype(float)


def inner_errors_mm(mapping: Mapping, grid_px, square_mm: float):
    rows, columns = grid_px.shape[:2]
    squares = mapping.to_unit(grid_px) * (columns - 1, rows - 1)
    errors = np.linalg.norm(squares - np.dstack(np.meshgrid(range(columns), range(rows))), axis=2)
    return errors[1:-1, 1:-1].ravel() * square_mm


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="JPEG or PNG photos of a chessboard")
    parser.add_argument("--corners", default="9x6", help="inner corners, across and down")
    parser.add_argument("--square-mm", type=float, default=25)
    options = parser.parse_args()
    by_corners, by_edges = [], []
    for path in sorted(path for path in options.folder.glob("*") if path.suffix.lower() in (".jpg", ".jpeg", ".png")):
        picture = open_photo(path)
        grid_px = chessboard_px(picture, *map(int, options.corners.split("x")))
        if grid_px is None:
            print(f"{path.name}: no chessboard")
            continue
        start = Mapping.through(size_px(picture), grid_px[[0, 0, -1, -1], [0, -1, -1, 0]])
        fit = fit_edges(start, [grid_px[0], grid_px[:, -1], grid_px[-1], grid_px[:, 0]])
        by_corners.append(inner_errors_mm(start, grid_px, options.square_mm))
        by_edges.append(inner_errors_mm(fit.mapping, grid_px, options.square_mm))
        print(f"{path.name}: worst inner corner {by_edges[-1].max():.2f} mm, k1 {fit.mapping.lens[0]:.3f}")
    if not by_edges:
        parser.error(f"no chessboard photos in {options.folder}")
    edges_mm, corners_mm = np.percentile(by_edges, 95), np.percentile(by_corners, 95)
    print(f"{len(by_edges)} photos, 95th percentile: {edges_mm:.2f} mm by edges, {corners_mm:.2f} mm by four corners")
    return int(edges_mm > TARGET_MM)


if __name__ == "__main__":
    raise SystemExit(main())
