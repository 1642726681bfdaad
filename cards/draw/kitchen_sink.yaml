# The second Draw! deck. To start your own from it: inkref deck kitchen-sink -o mine.csv
# Lengths are in cm. hit_points and move count only under the house rules hit_points and movement.
version: 1
name: Kitchen Sink
about: The house goes to war, with walls, artillery, and wild cards for whatever you can think of.

objects:
  - name: Kitchen sink
    text: A basin and a tap. You were warned.
    power: 5
    range: 1.5
    size: 4.5
    hit_points: 7
    move: 2
    copies: 2
  - name: Frying pan
    text: A circle with a handle. Egg optional.
    power: 4
    range: 4
    size: 5
    hit_points: 6
    move: 5
    copies: 2
  - name: Rolling pin
    text: A fat sausage with two handles.
    power: 4
    range: 2.5
    size: 6.5
    hit_points: 6
    move: 8
    copies: 2
  - name: Garden gnome
    text: He has been watching the house for years.
    power: 4
    range: 4.5
    size: 4.5
    hit_points: 7
    move: 3
    copies: 2
  - name: Cheese grater
    text: A box of tiny teeth.
    power: 5
    range: 1
    size: 5
    hit_points: 6
    move: 3
  - name: Hair dryer
    text: Set to hot. Aim at a friend.
    power: 3
    range: 6.5
    size: 5.5
    hit_points: 5
    move: 5
    copies: 2
  - name: Vacuum cleaner
    text: A pot, a hose and an appetite.
    power: 3
    range: 5
    size: 6.5
    hit_points: 6
    move: 7
    copies: 2
  - name: Sock puppet
    text: It says what you are thinking.
    power: 3
    range: 6
    size: 6
    hit_points: 4
    move: 6
    copies: 2
  - name: Broom
    text: A stick with a bad haircut.
    power: 3
    range: 4.5
    size: 6.5
    hit_points: 5
    move: 9
  - name: Sofa
    text: Draw it long, across their path.
    power: 4
    range: 1
    size: 8
    ability: wall
    hit_points: 8
    move: 0
    copies: 2
  - name: Bookcase
    text: Nobody gets through all of these.
    power: 5
    range: 1
    size: 6.5
    ability: wall
    hit_points: 8
    move: 0
  - name: Popcorn
    text: Incoming, and lightly salted.
    power: 4
    range: 6.5
    size: 4.5
    ability: artillery 3 cm
    hit_points: 4
    move: 3
    copies: 2
  - name: Ketchup
    text: Nothing, nothing, then all of it.
    power: 4
    range: 6
    size: 5
    ability: artillery 3 cm
    hit_points: 5
    move: 3
  - name: Dust bunny
    text: A scribble with ears.
    power: 3
    range: 4
    size: 5.5
    ability: stealth 2 cm
    hit_points: 4
    move: 8
    copies: 2
  - name: TV remote
    text: It was here a minute ago.
    power: 3
    range: 5
    size: 4.5
    ability: stealth 2 cm
    hit_points: 5
    move: 4
  - name: Fridge
    text: Two doors and a cold heart.
    power: 4
    range: 2.5
    size: 5.5
    ability: armour 1
    hit_points: 8
    move: 2
    copies: 2
  - name: Bathtub
    text: A battleship with feet.
    power: 3
    range: 3.5
    size: 6.5
    ability: armour 1
    hit_points: 8
    move: 3
  - name: Plunger
    text: It can get into anything.
    power: 3
    range: 3.5
    size: 5.5
    ability: siege 1
    hit_points: 5
    move: 5
    copies: 2
  - name: Lawnmower
    text: Heading straight for their garden.
    power: 3
    range: 2.5
    size: 6.5
    ability: siege 1
    hit_points: 6
    move: 8
  - name: Ant
    text: Three dots. It knows some people.
    power: 2
    range: 5
    size: 6.5
    ability: pack 2
    hit_points: 4
    move: 7
    copies: 3
  - name: Fork
    text: Never dines alone.
    power: 3
    range: 4
    size: 5.5
    ability: pack 1
    hit_points: 5
    move: 5
    copies: 2
  - name: Paper plane
    text: Three folds and a dream.
    power: 3
    range: 5
    size: 4
    ability: leap 5 cm
    hit_points: 3
    move: 10
    copies: 2
  - name: Wet soap
    text: You had it a moment ago.
    power: 4
    range: 2
    size: 4
    ability: leap 5 cm
    hit_points: 4
    move: 10

  # Wild cards. Their power, range and size are the most that the budget may buy.
  - &wild
    name: Pocket surprise
    text: Something in your pocket or bag, right now.
    budget: 20
    power: 5
    range: 6.5
    size: 6.5
    hit_points: 5
    move: 5
  - <<: *wild
    name: Old nightmare
    text: Whatever scared you when you were six.
  - <<: *wild
    name: Leftovers
    text: The last thing you ate. It wants revenge.
  - <<: *wild
    name: Impossible pet
    text: Two animals in one. What is it called?
  - <<: *wild
    name: Bad invention
    text: A machine that nobody asked for.
  - <<: *wild
    name: Evil twin
    text: The player on your left, as a villain.
  - <<: *wild
    name: Eyes shut
    text: Name anything. Now draw it without looking.
    budget: 21
  - <<: *wild
    name: Wrong hand
    text: Anything, drawn with your other hand.
    budget: 21
  - <<: *wild
    name: One line
    text: Anything, without lifting the pen.
    budget: 21
  - <<: *wild
    name: Anything at all
    text: Really, anything. Say why it is dangerous.
    copies: 3

# Each number is what the card adds to one of your objects. One below zero is its cost.
modifiers:
  - name: Muscles
    text: Add two huge arms. They are rather short.
    power: 2
    range: -3.5
    copies: 2
  - name: Stilts
    text: Add stilts. Fine view, poor balance.
    power: -1
    range: 4
    copies: 2
  - name: Colander
    text: Add a helmet. It slips over the eyes.
    power: -1
    ability: armour 3
    copies: 2
  - name: Rubber band
    text: Add a slingshot. Stand well back.
    range: 2.5
    ability: artillery 3 cm
  - name: Lampshade
    text: Add a lampshade. It is now a lamp.
    range: -1.5
    ability: stealth 2.5 cm
  - name: Power drill
    text: Add a drill. The cable is short.
    range: -1
    ability: siege 2
  - name: Team scarf
    text: Add a scarf in your colours.
    ability: pack 1
  - name: Batteries
    text: Add a battery. It is heavy.
    power: 1
    range: -1.5
    copies: 2
  - name: Googly eyes
    text: Add two. They see everything.
    range: 1.5
    copies: 2
  - name: Duct tape
    text: Add a cross of tape. It sticks a bit.
    range: -0.5
    ability: armour 1

# Instants are dealt only under the house rule instants.
attacks:
  - name: Hot sauce
    text: Fan your mouth as you attack.
    power: 2
  - name: Sugar rush
    text: Say your attack very fast.
    power: 1
  - name: Toy brick
    text: Barefoot, in the dark.
    power: 3

defences:
  - name: Pillow fort
    text: No grown-ups, and no attacks.
    power: 3
  - name: Oven glove
    text: Catch it, and hand it back.
    power: 2
  - name: Doorbell
    text: Ding dong. Everybody looks round.
    power: 1
