# Templates of the generated demo corpus. A dialogue runs, with the system first:
#
#   greet / open + request / ask / answer / offer
#   sometimes:  change / offer
#   often:      question / reply
#   thank + thanks / close
#
# "(a|b)" is a random choice. {thing} is one of the domain's things and {detail} one of the
# task's details; each stays the same through a dialogue, until the user changes the detail.

greet: (Hello|Hi|Good day), (how may I help you?|what can I do for you?|I can help with {topic}.)
open: "(||Hi. |Hello. |Hi there. )"
change: (Sorry|Wait|Actually), (I meant {detail}.|make that {detail}.|can you change that to {detail}?)
thank: (Thanks.|Thank you.|Great, thanks.|Perfect.)
close: (You are welcome.|Glad to help.|My pleasure.) (Goodbye.|Have a nice day.|Ask me about {topic} any time.)

domains:
  - name: bakery
    topic: cakes and bread
    things: [lemon cake, apple pie, rye loaf, carrot cake, cherry tart, seed bread, plum crumble, honey bun]
    question: (Are there any nuts in|How much sugar goes into) the {thing}?
    reply: The {thing} has (no nuts and very little sugar|a few almonds and two spoons of sugar).
    thanks: (I can almost taste the {thing}.|My family will love it.)
    tasks:
      - name: order_baking
        request: (I would like to order|Please bake me) (a|one) fresh {thing}(| for a party).
        ask: (How many guests should|How many people will) the {thing} feed?
        answer: (It has to feed|We are expecting) {detail} (guests|people).
        details: [four, six, eight, ten, twelve, twenty]
        offer: (We will bake|I have ordered) one {thing} for {detail} people.
      - name: collect_baking
        request: (When can I pick up|Is it time to collect) my {thing}?
        ask: Which (shop|branch) is baking your {thing}?
        answer: (I ordered it at|It should be at) the shop on {detail}.
        details: [Mill Lane, King Street, the market square, Bridge Road, the high street]
        offer: Your {thing} is (out of the oven|boxed and waiting) on {detail}.

  - name: ferry
    topic: ferry crossings
    things: [Gull Island, North Harbour, Seal Point, Stone Bay, Long Sound, West Pier, Otter Rock]
    question: (How long is the crossing|Is the sea usually rough on the way) to {thing}?
    reply: It is (a calm hour|forty windy minutes) to {thing}.
    thanks: (I will wait at the dock.|See you on the boat to {thing}.)
    tasks:
      - name: book_crossing
        request: (I need a ticket|Please book me a seat) on the (ferry|boat) to {thing}.
        ask: (Which day|When) do you want to sail to {thing}?
        answer: (I want to sail on|I am travelling on) {detail}(| morning).
        details: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
        offer: (You have a seat|Your ticket is booked) to {thing} on {detail}.
      - name: carry_aboard
        request: (Can I take something large|Is there room for luggage) on the ferry to {thing}?
        ask: What (are you bringing|do you want to take) on board?
        answer: (I am bringing|I need space for) {detail}.
        details: [a canoe, a trailer, two suitcases, a small van, a tent, a pram]
        offer: (There is room for|The crew will load) {detail} on the way to {thing}.

  - name: laundry
    topic: washing and ironing
    things: [wool coat, silk shirt, blue dress, linen jacket, grey suit, red scarf, winter blanket]
    question: (Will|Could) my {thing} (shrink|lose its colour) in the wash?
    reply: No, we wash the {thing} (by hand|in cold water) and dry it flat.
    thanks: (I will drop off the {thing} today.|It will be nice to have it clean.)
    tasks:
      - name: remove_stain
        request: (There is a stain on|I spilled something on) my {thing}.
        ask: (What made the stain|What did you spill) on the {thing}?
        answer: (I think it is|It looks like) {detail}(|, sadly).
        details: [coffee, ink, red wine, tomato sauce, grass, candle wax]
        offer: We can (lift|soak) the {detail} out of your {thing}.
      - name: press_clothes
        request: (Could you iron|Do you have time to press) my {thing}?
        ask: (By when|How soon) do you need the {thing} back?
        answer: (I have to wear it|I need it back) by {detail}.
        details: [noon, tonight, tomorrow, the weekend, next week]
        offer: Your {thing} will be (pressed|smooth and folded) by {detail}.

  - name: museum
    topic: your museum visit
    things: [fossil hall, map room, clock gallery, glass collection, mask exhibition, coin cabinet]
    question: (May I take photos|Are cameras allowed) in the {thing}?
    reply: (Yes, but without a flash|Only with a permit) in the {thing}.
    thanks: (I have always wanted to see the {thing}.|I look forward to the visit.)
    tasks:
      - name: join_tour
        request: (Is there a guided tour of|Can a guide show me) the {thing}?
        ask: Which language (should the guide speak|would you like the tour in)?
        answer: (A tour in|A guide who speaks) {detail} would be (best|lovely).
        details: [English, French, Spanish, German, Polish, Italian]
        offer: The next tour of the {thing} in {detail} starts (at two|in an hour).
      - name: find_room
        request: (I am lost and cannot find|Please show me the way to) the {thing}.
        ask: (Where are you standing|What can you see) right now?
        answer: I am (next to|in front of) {detail}.
        details: [the gift shop, the main stairs, the cloakroom, a big statue, the lift]
        offer: Turn (left|right) at {detail} and you will reach the {thing}.

  - name: swimming_pool
    topic: the swimming pool
    things: [indoor pool, outdoor pool, diving pool, training pool, shallow pool, salt bath]
    question: How (warm|deep) is the water in the {thing}?
    reply: The {thing} is (heated and not very deep|cool and two metres deep).
    thanks: (I will pack my towel.|I cannot wait to jump in.)
    tasks:
      - name: reserve_lane
        request: (I want to swim laps|I would like a lane to myself) in the {thing}(| today).
        ask: (What time|When) will you come to the {thing}?
        answer: (I usually swim at|I can be there at) {detail}.
        details: [seven, half past eight, ten, noon, a quarter to five, six]
        offer: (A lane|Lane three) in the {thing} is yours at {detail}.
      - name: take_lessons
        request: (Do you give lessons|Is there a coach) at the {thing}?
        ask: What (would you like to learn|do you want to practise)?
        answer: (I never learned|I want to get better at) {detail}.
        details: [backstroke, front crawl, butterfly, breathing, floating, turning]
        offer: Our coach teaches {detail} in the {thing} (every evening|twice a week).

  - name: removals
    topic: moving house
    things: [piano, sofa, wardrobe, fridge, double bed, bookcase, dining table, mirror]
    question: What if the {thing} gets (scratched|broken) on the way?
    reply: (We wrap the {thing} in blankets|The {thing} is insured), so do not worry.
    thanks: (I could never lift the {thing} alone.|That saves my back.)
    tasks:
      - name: move_furniture
        request: (I need help carrying|Somebody has to move) my (heavy |old |){thing}.
        ask: (Which floor is the {thing} going to|Where should we put the {thing})?
        answer: It (goes to|belongs in) the {detail}(| of the new house).
        details: [attic, cellar, top flat, back room, garage, kitchen]
        offer: (Two movers|Our team) will carry the {thing} to the {detail}.
      - name: store_furniture
        request: (I have no space for|I need somewhere to store) my {thing}(| for now).
        ask: (For how long|How long) should we keep the {thing}?
        answer: (Please keep it for|I will be away for) {detail}.
        details: [a week, ten days, a month, three months, half a year, a year]
        offer: The {thing} can stay in our (dry warehouse|locked store) for {detail}.

  - name: music_school
    topic: music lessons
    things: [violin, flute, guitar, cello, trumpet, harp, clarinet, banjo]
    question: (How often should I practise|Is it hard to learn) the {thing}?
    reply: (Twenty minutes|A few scales) a day will do for the {thing}.
    thanks: (I hope the neighbours like the {thing}.|I will practise every day.)
    tasks:
      - name: find_teacher
        request: (I am looking for someone to teach me|I have always wanted to play) the {thing}.
        ask: (What kind of music|Which style) do you want to play?
        answer: (I mostly listen to|I would love to play) {detail}.
        details: [jazz, folk, blues, baroque, tango, film music]
        offer: We have a (patient|very good) teacher for {detail} on the {thing}.
      - name: borrow_instrument
        request: (Could I borrow|Do you rent out) a {thing}?
        ask: Who (is going to play|will be using) the {thing}?
        answer: (It is meant for|I am asking for) my {detail}.
        details: [daughter, son, niece, brother, grandmother, flatmate]
        offer: Your {detail} can (take home|try) a {thing} this term.

  - name: camping
    topic: camp sites
    things: [Pine Lake, Fox Meadow, Birch Hill, Eagle Ridge, Moss Valley, Cedar Creek]
    question: (Can we light a fire|Are campfires safe) at {thing}?
    reply: (Only in the stone pits|Not in dry weather) at {thing}.
    thanks: (Let us hope it stays dry.|We are off to {thing} then.)
    tasks:
      - name: book_pitch
        request: (We want to pitch our tent|We would like to camp) at {thing}.
        ask: (Where on the site|Near what) would you like to sleep?
        answer: (Somewhere close to|Put us right beside) the {detail}(|, please).
        details: [river, showers, forest, gate, playground, beach]
        offer: I (found|kept) a (flat|quiet) pitch by the {detail} at {thing}.
      - name: rent_gear
        request: We (left some gear at home|forgot to pack something) for {thing}.
        ask: What (is missing from|do you need for) your trip?
        answer: We (still need|came without) a {detail}.
        details: [lantern, sleeping bag, gas stove, compass, kettle, hammer]
        offer: The warden at {thing} will (lend|bring) you a {detail}.

  - name: print_shop
    topic: printing
    things: [posters, flyers, menus, invitations, postcards, labels, calendars]
    question: (Can I see a proof of|May I check) the {thing} first?
    reply: Yes, we will (email|show) you a sample of the {thing}.
    thanks: (I will send the file now.|The {thing} will look smart.)
    tasks:
      - name: print_copies
        request: (I need some {thing} printed|Please print a batch of {thing})(| for my club).
        ask: How many (copies|{thing}) do you need?
        answer: (About|Let us say) {detail} (copies|should be enough).
        details: [fifty, eighty, a hundred, two hundred, five hundred, a thousand]
        offer: (The press will run|We are printing) {detail} {thing} for you.
      - name: choose_paper
        request: (Which paper is best for|What should I print on for) my {thing}?
        ask: How should the {thing} (look|feel)?
        answer: (They should look|I would like them) really {detail}.
        details: [glossy, plain, bright, elegant, sturdy, cheerful]
        offer: For {detail} {thing} I (suggest|would use) (thick card|coated paper).

  - name: dog_sitting
    topic: looking after dogs
    things: [poodle, beagle, terrier, collie, spaniel, greyhound, puppy, bulldog]
    question: Will my {thing} (meet other dogs|get enough to eat)?
    reply: Your {thing} will have (friends and two meals a day|company and plenty of treats).
    thanks: (My {thing} is wagging already.|I will leave the lead by the door.)
    tasks:
      - name: walk_dog
        request: (Who can walk|Can somebody take out) my {thing} while I am at work?
        ask: Where does your {thing} like to (run|go)?
        answer: (She loves running along|He always pulls towards) the {detail}.
        details: [canal, park, woods, fields, shore, old railway]
        offer: A walker will take your {thing} to the {detail} (at lunchtime|every day).
      - name: board_dog
        request: My {thing} needs (a place to stay|a bed for the night)(| during my holiday).
        ask: Is your {thing} (afraid of|upset by) anything?
        answer: (She barks at|He hides from) {detail}(| all the time).
        details: [thunder, cats, strangers, traffic, fireworks, loud music]
        offer: We will keep your {thing} (away|safe) from {detail}.

  - name: bike_repair
    topic: bicycle repairs
    things: [road bike, city bike, folding bike, mountain bike, tandem, cargo bike]
    question: (Is it safe to ride|Can I still ride) the {thing} until then?
    reply: (Better push|Go slowly on) the {thing} for now.
    thanks: (I miss riding my {thing}.|I will wheel it over to the workshop.)
    tasks:
      - name: fix_noise
        request: My {thing} (rattles|makes a grinding noise) when I pedal(| uphill).
        ask: Where on the {thing} does the (noise|sound) come from?
        answer: (It seems to come from|Something is loose near) the {detail}.
        details: [chain, front wheel, saddle, gears, back brake, left pedal]
        offer: A mechanic will (tighten|oil) the {detail} on your {thing}.
      - name: fit_part
        request: (Could the workshop fit|Do you sell) a new part for my {thing}?
        ask: Which part does the {thing} need?
        answer: (Mine is worn out, so I need a new|Somebody stole my) {detail}.
        details: [bell, basket, lamp, mudguard, tyre, pump]
        offer: We (can mount|have in stock) a new {detail} for your {thing}.

  - name: plant_care
    topic: house plants
    things: [fern, cactus, basil, fig tree, palm, ivy, lily, rose bush]
    question: (How often should I water|How much water should I give) my {thing}?
    reply: Water the {thing} (once a week|when the soil feels dry).
    thanks: (I hope my {thing} grows new leaves.|I will go and get the watering can.)
    tasks:
      - name: cure_leaves
        request: (The leaves of my {thing} look sick|My {thing} is dropping its leaves)(| again).
        ask: (What colour are|How would you describe) the leaves of the {thing}?
        answer: (The leaves are turning|Most of the leaves have gone) {detail}(| at the tips).
        details: [yellow, brown, pale, black, soft, dry]
        offer: (Cut off|Trim) the {detail} leaves and give the {thing} fresh soil.
      - name: place_plant
        request: (Where does a {thing} grow best|How much sunlight does my {thing} need)?
        ask: Where (is the {thing} standing|do you keep the {thing}) now?
        answer: (The pot stands in|I keep the pot in) the {detail}(|, in the shade).
        details: [kitchen, bedroom, hall, bathroom, office, back room]
        offer: (Move|Put) the {thing} near the brightest window in the {detail}.
      - name: repot_plant
        request: (The roots of my {thing} are growing out of the pot|My {thing} is too big for its pot).
        ask: What kind of pot would you like for the {thing}?
        answer: (I have an empty|I bought a bigger) {detail} pot(| for it).
        details: [clay, plastic, stone, metal, wooden, glass]
        offer: Fill the {detail} pot with (compost|loose soil) and plant the {thing} in it.
