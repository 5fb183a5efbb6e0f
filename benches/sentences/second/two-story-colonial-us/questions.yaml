# Model-written.
---
category: question
tests:
- sentences:
  - What's the temperature like in the nursery right now?
  expect_changes: {}
  expect_response:
  - '22'
- sentences:
  - Is the dryer still going?
  expect_changes: {}
  expect_response:
  - 'yes'
  - running
- sentences:
  - Did I remember to close the garage?
  expect_changes: {}
  expect_response:
  - 'yes'
  - closed
- sentences:
  - Is Mason's Xbox on?
  expect_changes: {}
  expect_response:
  - 'yes'
- sentences:
  - Is someone in the home office?
  expect_changes: {}
  expect_response:
  - 'yes'
  - occupied
  - detected
- sentences:
  - Which lock isn't locked?
  expect_changes: {}
  expect_response:
  - front
- sentences:
  - What percent is the front door lock battery at?
  expect_changes: {}
  expect_response:
  - '63'
- sentences:
  - How many items do I have on the Target list?
  expect_changes: {}
  expect_response:
  - '2'
  - two
- sentences:
  - Was the fridge door left open?
  expect_changes: {}
  expect_response:
  - 'no'
  - closed
- sentences:
  - Are any lights on in the nursery?
  expect_changes: {}
  expect_response:
  - 'no'
  - none
  - "off"
- sentences:
  - What did we set the downstairs thermostat to?
  expect_changes: {}
  expect_response:
  - '21'
- sentences:
  - How bright are the kitchen main lights?
  expect_changes: {}
  expect_response:
  - '80'
  - eighty
