"""Pictures to sightings in centimetres: ink, pens, drawings and their labels."""
