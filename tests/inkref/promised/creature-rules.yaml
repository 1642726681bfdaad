version: 1
decks: auto
layout: angle
two_parts_to_win: no
regrow: yes
