# Customers for the bistro's bot:
#
#   metatrain simulate --model checkpoints/bistro --goals examples/businesses/bistro-goals.yaml

tools:
  check_table: '{"available": true}'
  book_table: '{"status": "booked", "reference": "BK3108"}'

goals:
  - say: Could I reserve a table?
    details: {"Which day?": Wednesday, "What time?": 6 pm, "How many people?": 5, "What is your name?": Ada Moss}
    expect: [booked, BK3108]
  - say: We would like to eat with you on Thursday.
    details: {"Which day?": Thursday, "What time?": 7:30 pm, "How many people?": 8, "What is your name?": Ivo Brandt}
    change: {"What time?": 9 pm}
    expect: [booked, BK3108]
  - say: When do you close?
    expect: 10 pm
