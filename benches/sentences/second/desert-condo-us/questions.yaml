# Model-written.
---
category: question
tests:
- sentences:
  - How hot is it out on the patio?
  expect_changes: {}
  expect_response:
  - '39'
- sentences:
  - What's the outdoor humidity looking like?
  expect_changes: {}
  expect_response:
  - '11'
  - eleven
- sentences:
  - Is the AC cooling or heating?
  expect_changes: {}
  expect_response:
  - cool
  - cooling
- sentences:
  - Did José leave his amp on?
  expect_changes: {}
  expect_response:
  - 'yes'
- sentences:
  - How many fans are running?
  expect_changes: {}
  expect_response:
  - '2'
  - two
- sentences:
  - Where's the Roborock's battery at?
  expect_changes: {}
  expect_response:
  - '41'
- sentences:
  - Any doors open?
  expect_changes: {}
  expect_response:
  - 'yes'
  - sliding
- sentences:
  - What's the air purifier reading for PM2.5?
  expect_changes: {}
  expect_response:
  - '38'
- sentences:
  - Do I have cilantro on the grocery list?
  expect_changes: {}
  expect_response:
  - 'yes'
- sentences:
  - Which speaker is playing?
  expect_changes: {}
  expect_response:
  - Sonos
  - Arc
- sentences:
  - Are all the lights in the living area on?
  expect_changes: {}
  expect_response:
  - 'yes'
  - both
- sentences:
  - Are the misters going?
  expect_changes: {}
  expect_response:
  - 'no'
  - "off"
  - closed
