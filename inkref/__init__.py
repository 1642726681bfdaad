"""A camera referee for games on a real whiteboard."""
