"""People's labels, and what they tell of the judge."""
