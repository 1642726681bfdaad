"""The games that inkref referees."""
