"""The table page and its local server. They show and pass on; the referee decides."""
