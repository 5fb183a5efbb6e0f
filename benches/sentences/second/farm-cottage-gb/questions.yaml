# Model-written.
---
category: question
tests:
- sentences:
  - How much oil's left in the tank?
  expect_changes: {}
  expect_response:
  - '620'
- sentences:
  - How hot has the greenhouse got?
  expect_changes: {}
  expect_response:
  - '31'
- sentences:
  - Has the hen house door been shut?
  expect_changes: {}
  expect_response:
  - 'no'
  - open
- sentences:
  - The immersion's off, isn't it?
  expect_changes: {}
  expect_response:
  - 'yes'
  - "off"
- sentences:
  - Did anyone lock the stable door?
  expect_changes: {}
  expect_response:
  - 'no'
  - unlocked
- sentences:
  - What do we need from the farm shop?
  expect_changes: {}
  expect_response:
  - cheddar
- sentences:
  - How much energy has the slow cooker used today?
  expect_changes: {}
  expect_response:
  - '1.4'
- sentences:
  - Which lights have been left on in the kitchen?
  expect_changes: {}
  expect_response:
  - beam
  - spotlights
- sentences:
  - Are all the curtains open?
  expect_changes: {}
  expect_response:
  - 'yes'
  - both
- sentences:
  - How many lights are on upstairs just now?
  expect_changes: {}
  expect_response:
  - '1'
  - one
- sentences:
  - Any movement on the landing?
  expect_changes: {}
  expect_response:
  - 'no'
  - clear
  - none
- sentences:
  - What have we got the snug TRV set to?
  expect_changes: {}
  expect_response:
  - '19'
  - nineteen
- sentences:
  - Is the dormer window open or shut?
  expect_changes: {}
  expect_response:
  - closed
  - shut
