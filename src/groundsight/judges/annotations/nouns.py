"""The nouns that the judge knows without being given them as labels."""

# `name, synonym, … < broader kind : narrower kind, …`. The names include COCO's 80 categories.
THINGS = """
person, human, individual, someone, somebody, anyone, anybody, folk : adult, player, rider, skier,
 surfer, snowboarder, skateboarder, skater, boarder, cyclist, biker, bicyclist, motorcyclist,
 driver, chef, cook, worker, officer, policeman, cop, soldier, student, teacher, doctor, nurse,
 tourist, pedestrian, passenger, spectator, athlete, batter, catcher, umpire, referee, jockey,
 friend, customer, vendor, farmer, firefighter, photographer, teenager, teen, crowd, family, owner,
 parent, pilot, swimmer, runner, shopper, traveler, baker, waiter, musician, dancer
man, guy, gentleman, male < person : father, dad, groom, businessman, cowboy, husband
woman, lady, female < person : mother, mom, bride, wife
child, kid, youngster < person : boy, girl, baby, toddler, infant, son, daughter
animal, creature : lion, tiger, monkey, gorilla, panda, deer, pig, goat, rabbit, fox, wolf, camel,
 donkey, squirrel, snake, turtle, frog, lizard, crocodile, alligator, rhino, hippo, kangaroo, rat,
 whale, dolphin, shark, dinosaur, dragon, unicorn, butterfly, spider, leopard, cheetah, antelope,
 hamster, elephant, giraffe, zebra, koala, llama, moose, raccoon
dog, canine, doggy < animal : puppy, pup, poodle, terrier, retriever, labrador, bulldog, beagle,
 pug, husky, collie, dalmatian, chihuahua, dachshund, hound, corgi, spaniel, german shepherd
cat, feline, kitty < animal : kitten, tabby
horse < animal : pony, foal, stallion, mare, colt
sheep < animal : lamb, ram, ewe
cow, cattle < animal : bull, calf, ox, steer
bear < animal : grizzly, polar bear
bird < animal : duck, goose, swan, pigeon, seagull, gull, parrot, owl, eagle, hawk, sparrow, crow,
 penguin, flamingo, pelican, heron, ostrich, peacock, hen, rooster, hummingbird, dove
vehicle : tractor, helicopter, rocket, submarine
bicycle, bike, pushbike < vehicle
motorcycle, motorbike, motor bike, motor cycle < vehicle : moped, scooter, dirt bike
car, automobile < vehicle : sedan, taxi, cab, suv, jeep, hatchback, minivan, limousine, convertible
truck, lorry < vehicle : pickup, firetruck, fire engine, van, ambulance
bus < vehicle : minibus, double decker
train < vehicle : locomotive, tram, streetcar, train car, train engine, steam engine, rail car
airplane, aeroplane, plane, aircraft, air plane < vehicle : jet, airliner, jetliner, biplane
boat < vehicle : ship, sailboat, yacht, canoe, kayak, ferry, speedboat, rowboat, tugboat, barge
furniture : bed, bench
chair < furniture : armchair, stool, recliner, highchair
couch, sofa, settee < furniture : loveseat, love seat, futon
dining table, table < furniture
fruit : apple, banana, orange, pineapple, watermelon
vegetable, veggie : broccoli, carrot
sandwich : burger, hamburger, cheeseburger, sub
hot dog, hotdog : chili dog, corn dog
donut, doughnut
cake : cupcake, cheesecake
pizza
bottle
wine glass, wineglass, goblet
cup : mug, teacup
bowl
utensil : fork, knife, spoon
bag : backpack, handbag, suitcase
backpack, rucksack, knapsack, back pack
handbag, purse, hand bag
suitcase, luggage, suit case, baggage : briefcase
umbrella, parasol
tie, necktie : bow tie, bowtie
frisbee, frisbe, flying disc
ski, skii
snowboard, snow board
skateboard, skate board
surfboard, surf board : paddle board, boogie board
sports ball, ball : soccer ball, tennis ball, football, basketball, volleyball
kite
baseball bat, bat
baseball glove, mitt
tennis racket, racket, racquet, tennis racquet
traffic light, traffic signal, stoplight, stop light
fire hydrant, hydrant
stop sign
parking meter
potted plant, houseplant, house plant, pot plant
toilet, commode : urinal
tv, television, tv set, television set : monitor
computer, pc : laptop
laptop, laptop computer, lap top, notebook computer, macbook
mouse, computer mouse
remote, remote control, controller, wiimote
keyboard, key board
cell phone, cellphone, phone, mobile phone, telephone : smartphone, smart phone, iphone
appliance : toaster
microwave, microwave oven < appliance
oven, stove, cooker < appliance
refrigerator, fridge < appliance : freezer
sink, washbasin
book : textbook, novel
clock
vase
scissors, shears
teddy bear, teddy, teddybear, stuffed bear, stuffed animal, toy bear, plush bear
hair drier, hair dryer, hairdryer, blow dryer
toothbrush, tooth brush
headphones, head phones
music player, mp3 player, cd player, dvd player, record player
instrument : guitar, piano, violin, trumpet, drum
weapon : gun, rifle, pistol, sword
shape : cube, sphere, cylinder
robot
balloon
"""

# Detectors rarely label these, so a missing label says little. They mark "bus stop" as no bus.
SURROUNDINGS = """
air airport area background barn base basket bathroom bay beach bedroom belt blanket board body box
branch bridge brush building bush cabinet cage camera candle cap carpet carrier cart case ceiling
center cheese city class clothes cloud coat collar concrete corner costume counter course court
cover crate crossing crust curtain cutter deck depot desk dirt dish display dock door dough dress
driveway ear edge enclosure engine equipment exhibit eye face farm fence field floor flower food
foot forest frame game garage garden gate gear glass glove goggle grass ground hair hall hand handle
hat head helmet hill holder home house ice island jacket juice jump kitchen lake lamp lane lawn leaf
leash leg lid lift light line lodge lot maker market mat match meal mirror mountain mouth neck nose
ocean office pad paint pan pant paper park part pasture path pattern paw pen pie piece pillow plant
plate platform pole pond pool pot print race rack rail ramp resort restaurant ride river road rock
roof room rug runway salad sand sauce screen sculpture sea seat set shadow sheet shelf shirt shoe
shop short show side sidewalk sign sky slice slope snow space split stall stand station statue stem
stop store street string suit sun tail tank team terminal top tour towel tower toy track trail
trailer tray tree trick trunk tunnel uniform wall water wave wheel window wing wood yard zoo
"""

# Words that may mean a labelled thing, though without such a label they need not.
LOOSE = {
    "glass": ("wine glass", "cup"),
    "plant": ("potted plant",),
    "glove": ("baseball glove",),
    "board": ("surfboard", "skateboard", "snowboard"),
    "desk": ("dining table",),
    "screen": ("tv", "laptop"),
    "pet": ("dog", "cat", "bird"),
    "sign": ("stop sign",),
    "baseball": ("sports ball",),
}

# Words that people also use for a neighbouring category.
ALSO = {
    "bike": ("motorcycle",),
    "bear": ("teddy bear",),
    "van": ("car", "bus"),
    "computer": ("tv", "keyboard"),
    "monitor": ("laptop",),
}

# One box often holds several of these, or the word is plural for one.
BOXED_TOGETHER = "ski scissors shears banana broccoli carrot book fruit vegetable luggage"
