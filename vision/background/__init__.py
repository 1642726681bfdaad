"""Follows a board through time: frames to steady pictures, and steady pictures to changes of ink."""
