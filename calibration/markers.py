from calibration.references.markers import find_markers

__all__ = ["find_markers"]
