# Model-written.
---
category: question
tests:
- sentences:
  - How cold's the lake water today?
  expect_changes: {}
  expect_response:
  - '13'
  - thirteen
- sentences:
  - Is the main water shutoff open or closed?
  expect_changes: {}
  expect_response:
  - open
- sentences:
  - Does the side door need a new battery?
  expect_changes: {}
  expect_response:
  - 'yes'
  - '12'
  - low
- sentences:
  - Are there any leaks?
  expect_changes: {}
  expect_response:
  - 'yes'
  - sump
  - wet
- sentences:
  - Is everything locked?
  expect_changes: {}
  expect_response:
  - 'no'
  - slider
  - unlocked
- sentences:
  - What's the humidity down in the utility room?
  expect_changes: {}
  expect_response:
  - '67'
- sentences:
  - How many lights are on in the bunk room?
  expect_changes: {}
  expect_response:
  - '2'
  - two
  - both
- sentences:
  - Did we close the skylight?
  expect_changes: {}
  expect_response:
  - 'no'
  - open
- sentences:
  - Read me the supply run list
  expect_changes: {}
  expect_response:
  - firewood
- sentences:
  - Is the smoke alarm going off?
  expect_changes: {}
  expect_response:
  - 'no'
  - clear
- sentences:
  - Which outlets are on?
  expect_changes: {}
  expect_response:
  - crock
  - Crock-Pot
- sentences:
  - How loud is the receiver?
  expect_changes: {}
  expect_response:
  - '40'
  - forty
