"""What gives the scale: a typed size, a sheet, a card, notes, printed markers or one length."""
