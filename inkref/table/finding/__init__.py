"""Finding a camera, and the board in its picture. Set-up and "Just measure" both begin so."""
