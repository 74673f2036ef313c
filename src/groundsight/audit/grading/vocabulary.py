"""Other words for the built-in suite's answers."""

SYNONYMS = {
    name: (name, *others.split(", "))
    for name, others in {
        "red": "crimson, scarlet, ruby, cherry, maroon",
        "orange": "amber, tangerine",
        "yellow": "gold, golden, lemon",
        "green": "emerald, lime",
        "blue": "azure, cobalt, navy, sapphire",
        "purple": "violet, lilac, lavender",
        "pink": "rose, rosy, fuchsia",
        "gray": "grey",
        "car": "automobile, vehicle, sedan, motorcar, taxi",
        "house": "home, cottage, building, hut, cabin",
        "tree": "oak",
        "boat": "sailboat, ship, yacht, vessel, dinghy",
        "flower": "daisy, blossom, bloom, sunflower",
        "umbrella": "parasol",
        "fish": "goldfish",
        "cup": "mug, teacup",
        "astronaut": "woman, person, lady, spacewoman, cosmonaut, spacesuit, space suit",
        "cat": "kitten, kitty, tabby, feline",
        "coffee": "espresso, cup, cappuccino, latte",
        "rocket": "spacecraft, spaceship, launch, launchpad, falcon, spacex",
        "left": "leftward, leftmost",
        "right": "rightward, rightmost",
        "above": "over, top, higher",
        "below": "under, beneath, underneath, bottom, lower",
        "up": "upward, top, rise, rising, ascend, ascending",
        "down": "downward, bottom, fall, falling, descend, descending",
        "bigger": "larger, grow, growing, increase, increasing, expand, expanding, enlarge",
        "smaller": "shrink, shrinking, decrease, decreasing, diminish",
        "first": "1st, 1, picture one, image one",
        "second": "2nd, 2, middle, picture two, image two",
        "third": "3rd, 3, last, final, picture three, image three",
        "harbor": "harbour",
        "theater": "theatre",
    }.items()
}
OPPOSITES = {"left": "right", "right": "left", "above": "below", "below": "above"}
