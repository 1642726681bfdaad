from calibration.frame.surface import NO_BOARD, WORKING_PX, Surface, find_surface, find_surfaces

__all__ = ["NO_BOARD", "WORKING_PX", "Surface", "find_surface", "find_surfaces"]
