version: 1
preset: classic
victory: last_territory
territory_gap_cm: 30
