"""Cuts a word out of a scene, by its box, quadrilateral or polygon."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from seqcal.data.images import Pixels

Points = NDArray[np.float32]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


Outline = Box | Points


def polygon(coordinates: ArrayLike) -> Points:
    """From x and y in turn, flat or in pairs."""
    return np.asarray(coordinates, np.float32).reshape(-1, 2)


def cut(scene: Pixels, outline: Outline) -> Pixels | None:
    """The part of the outline that lies in the scene, set level. None if that has no area."""
    if not np.isfinite(outline).all():
        return None
    if isinstance(outline, Box):
        x, y, width, height = outline
        left, top, right, bottom = (max(0, round(at)) for at in (x, y, x + width, y + height))
        crop = scene[top:bottom, left:right]
        return crop if crop.size else None
    points = outline.clip(0, scene.shape[1::-1]).astype(np.float32)
    if len(points) < 3 or cv2.contourArea(cv2.convexHull(points)) < 1:
        return None
    is_quadrilateral = len(points) == 4 and cv2.isContourConvex(points)
    return _straighten(scene, _clockwise(points) if is_quadrilateral else _rectangle(points))


def _clockwise(corners: Points) -> Points:
    """Corners in the other order would give a mirror image."""
    return corners if cv2.contourArea(corners, oriented=True) > 0 else corners[[0, 3, 2, 1]]


def _rectangle(points: Points) -> Points:
    """The smallest one around the points, starting at the side that points most to the right."""
    corners = _clockwise(polygon(cv2.boxPoints(cv2.minAreaRect(points))))
    sides = np.roll(corners, -1, axis=0) - corners
    slopes = np.abs(np.arctan2(sides[:, 1], sides[:, 0]))
    return np.roll(corners, -int(slopes.argmin()), axis=0)


def _straighten(scene: Pixels, corners: Points) -> Pixels | None:
    top, right, bottom, left = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    width, height = round(max(top, bottom)), round(max(left, right))
    if not (width and height):
        return None
    level = polygon([0, 0, width, 0, width, height, 0, height])
    # Outlines run along the edges of pixels, and OpenCV counts from their centres.
    transform = cv2.getPerspectiveTransform(corners - 0.5, level - 0.5)
    crop = cv2.warpPerspective(scene, transform, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(crop, np.uint8)
