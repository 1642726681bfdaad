# The standard Draw! deck. To start your own from it: inkref deck standard -o mine.csv
# Lengths are in cm unless they say otherwise. On a poker-size card a range fits up to 6.5 cm and a size up to 8 cm.
# hit_points and move count only under the house rules hit_points and movement.
version: 1
name: Doodle Armies
about: Cannons, dragons and an angry goose. Plain numbers, and the quickest to learn.

objects:
  - name: Cannon
    text: A barrel on a wheel. Point it at a friend.
    power: 3
    range: 6.5
    size: 6
    hit_points: 6
    move: 3
  - name: Castle
    text: Two towers and a door. Flags are free.
    power: 4
    range: 1.5
    size: 7
    hit_points: 8
    move: 0
  - name: Dragon
    text: A snake with wings and bad breath.
    power: 4
    range: 2.5
    size: 6
    hit_points: 5
    move: 8
  - name: Archer
    text: A stick figure with a bow.
    power: 3
    range: 6.5
    size: 6
    hit_points: 5
    move: 6
  - name: Knight
    text: A bucket for a head, and a sword.
    power: 4
    range: 3
    size: 5.5
    hit_points: 6
    move: 6
  - name: Catapult
    text: A big spoon on wheels.
    power: 3
    range: 6.5
    size: 6
    hit_points: 6
    move: 3
  - name: Wizard
    text: Mostly hat. The rest is beard.
    power: 3
    range: 6.5
    size: 6
    hit_points: 5
    move: 5
  - name: Tank
    text: A box on a sausage, with a nose.
    power: 4
    range: 3.5
    size: 5
    hit_points: 6
    move: 4
  - name: Robot
    text: Squares all the way down.
    power: 4
    range: 2.5
    size: 6
    hit_points: 6
    move: 4
  - name: UFO
    text: A saucer with a dome. It comes in peace.
    power: 3
    range: 6
    size: 6.5
    hit_points: 4
    move: 10
  - name: Rocket
    text: Pointy end towards the enemy.
    power: 3
    range: 6.5
    size: 6
    hit_points: 4
    move: 10
  - name: Shark
    text: Fin, tail, teeth. Water not required.
    power: 4
    range: 1.5
    size: 7
    hit_points: 5
    move: 8
  - name: Octopus
    text: Eight arms. Nobody will count.
    power: 3
    range: 5.5
    size: 7
    hit_points: 5
    move: 5
  - name: Ghost
    text: A bedsheet with a grudge.
    power: 3
    range: 6
    size: 6.5
    hit_points: 4
    move: 9
  - name: Snowman
    text: Three circles, armed with snowballs.
    power: 3
    range: 6
    size: 6.5
    hit_points: 6
    move: 2
  - name: Cactus
    text: It only wants a hug.
    power: 4
    range: 2.5
    size: 6
    hit_points: 8
    move: 0
  - name: Volcano
    text: A hill that has had enough.
    power: 4
    range: 3
    size: 5.5
    hit_points: 8
    move: 0
  - name: Tornado
    text: Scribble, and taper off.
    power: 3
    range: 5
    size: 7.5
    hit_points: 4
    move: 10
  - name: Storm cloud
    text: Fluffy on top, lightning below.
    power: 3
    range: 5.5
    size: 7
    hit_points: 4
    move: 8
  - name: Pirate ship
    text: A hull, a mast and a sail.
    power: 3
    range: 5.5
    size: 7
    hit_points: 4
    move: 7
  - name: Submarine
    text: A cucumber with a periscope.
    power: 3
    range: 5.5
    size: 7
    hit_points: 5
    move: 6
  - name: Snake
    text: One wiggle and a tongue.
    power: 3
    range: 4.5
    size: 8
    hit_points: 4
    move: 7
  - name: Spider
    text: A dot with too many legs.
    power: 4
    range: 4
    size: 4.5
    hit_points: 5
    move: 8
  - name: Killer bee
    text: Stripes, wings and a sharp end.
    power: 4
    range: 4
    size: 4.5
    hit_points: 5
    move: 10
  - name: Angry goose
    text: A long neck and no fear at all.
    power: 5
    range: 1
    size: 4.5
    hit_points: 6
    move: 7
  - name: Cat
    text: It will knock you off the board.
    power: 4
    range: 3.5
    size: 5
    hit_points: 5
    move: 7
  - name: Giraffe
    text: Nine parts neck.
    power: 3
    range: 4.5
    size: 8
    hit_points: 5
    move: 6
  - name: Crab
    text: Two claws. Attacks sideways.
    power: 4
    range: 2.5
    size: 6
    hit_points: 6
    move: 5
  - name: Battle snail
    text: A spiral, on its way. Eventually.
    power: 4
    range: 2
    size: 6.5
    hit_points: 7
    move: 2
  - name: Hedgehog
    text: A zigzag with a nose.
    power: 5
    range: 1.5
    size: 4
    hit_points: 7
    move: 4
  - name: Whale
    text: A huge blob with a fountain.
    power: 3
    range: 4.5
    size: 8
    hit_points: 5
    move: 4
  - name: Dinosaur
    text: Big teeth, tiny arms.
    power: 4
    range: 1.5
    size: 7
    hit_points: 6
    move: 5
  - name: Ninja
    text: Just the eyes will do.
    power: 4
    range: 4
    size: 4.5
    hit_points: 5
    move: 10
  - name: Bomb
    text: A ball with a short temper.
    power: 5
    range: 1.5
    size: 4
    hit_points: 8
    move: 3
  - name: Lighthouse
    text: A striped tower with a hard stare.
    power: 3
    range: 6
    size: 6.5
    hit_points: 7
    move: 0
  - name: Windmill
    text: A hut with a big X on it.
    power: 3
    range: 5.5
    size: 7
    hit_points: 7
    move: 0
  - name: Toaster
    text: Fires two slices, without warning.
    power: 3
    range: 6.5
    size: 6
    hit_points: 6
    move: 2
  - name: Teapot
    text: Short, stout and boiling.
    power: 3
    range: 6
    size: 6.5
    hit_points: 6
    move: 3
  - name: Rubber duck
    text: It has seen things.
    power: 3
    range: 6
    size: 6.5
    hit_points: 5
    move: 6
  - name: Mushroom
    text: A spotty cap, full of spores.
    power: 4
    range: 3.5
    size: 5
    hit_points: 8
    move: 0
  - name: Evil tree
    text: A cloud on a trunk. Add eyebrows.
    power: 3
    range: 5
    size: 7.5
    hit_points: 7
    move: 0
  - name: Banana
    text: It comes back when you throw it.
    power: 3
    range: 5.5
    size: 7
    hit_points: 5
    move: 6
  - name: Pizza slice
    text: A triangle, served far too hot.
    power: 4
    range: 3
    size: 5.5
    hit_points: 6
    move: 4
  - name: Hot-air balloon
    text: A bulb and a basket of rocks.
    power: 3
    range: 5
    size: 7.5
    hit_points: 4
    move: 9
  - name: Runaway train
    text: Boxes, wheels and no brakes.
    power: 4
    range: 1.5
    size: 7
    hit_points: 5
    move: 9
  - name: Giant eye
    text: It sees you. All the way over there.
    power: 3
    range: 6.5
    size: 6
    hit_points: 6
    move: 3
  - name: Skull
    text: Two holes and a grin.
    power: 5
    range: 1
    size: 4.5
    hit_points: 7
    move: 4
  - name: Jellyfish
    text: An umbrella with stinging noodles.
    power: 3
    range: 5
    size: 7.5
    hit_points: 5
    move: 4

# Each number is what the card adds to one of your objects.
modifiers:
  - name: Spikes
    text: Add three spikes.
    power: 1
    hit_points: 1
  - name: Angry eyebrows
    text: Two lines. Now it means it.
    power: 1
  - name: Crown
    text: Add a crown. It is in charge now.
    power: 1
    hit_points: 2
  - name: Moustache
    text: Add a magnificent moustache.
    power: 1
    hit_points: 1
  - name: Laser eyes
    text: Add two glowing eyes.
    range: 3
  - name: Telescope
    text: Add a telescope.
    range: 3
  - name: Wings
    text: Add a pair of little wings.
    range: 2.5
    move: 5
  - name: Fangs
    text: Add two sharp teeth.
    power: 1
  - name: Flames
    text: Set it on fire. It likes that.
    power: 1
  - name: Antenna
    text: Add an aerial, for better reception.
    range: 2.5
    hit_points: 1
  - name: Sunglasses
    text: Add shades. Never look back.
    range: 2.5
    hit_points: 1
  - name: Top hat
    text: Add a top hat. Good day to you.
    power: 1
    hit_points: 1
  - name: Roller skates
    text: Add tiny wheels.
    range: 2
    move: 5
  - name: Shield
    text: Add a shield with your sign on it.
    power: 1
    hit_points: 3

# Instants are dealt only under the house rule instants. Each adds its power for one attack.
attacks:
  - name: Battle cry
    text: Shout it, or it does not count.
    power: 2
  - name: Sneak attack
    text: Point and say "What is that?"
    power: 2
  - name: Double espresso
    text: Everything is faster now.
    power: 1
  - name: Meteor
    text: Pure luck. Take the credit.
    power: 3
  - name: Bad pun
    text: Make one. It hurts.
    power: 1

defences:
  - name: Duck!
    text: Everybody at the table must duck.
    power: 2
  - name: Umbrella
    text: You thought it looked like rain.
    power: 1
  - name: Brick wall
    text: That was not there a moment ago.
    power: 3
  - name: Smoke screen
    text: Cough politely.
    power: 2
  - name: Puppy eyes
    text: Who could erase that face?
    power: 2
