# Model-written.
---
category: question
tests:
- sentences:
  - Did somebody leave the big garage door open?
  expect_changes: {}
  expect_response:
  - 'yes'
- sentences:
  - How much charge does the Bolt have?
  expect_changes: {}
  expect_response:
  - '72'
- sentences:
  - Is the pool pump still running?
  expect_changes: {}
  expect_response:
  - 'yes'
  - "on"
- sentences:
  - How many watts is the pool pump pulling?
  expect_changes: {}
  expect_response:
  - '1150'
  - 1,150
- sentences:
  - Which doors are unlocked?
  expect_changes: {}
  expect_response:
  - patio
  - deadbolt
- sentences:
  - Anybody in the den?
  expect_changes: {}
  expect_response:
  - 'no'
  - nobody
  - clear
  - empty
  - unoccupied
- sentences:
  - What's the temp in the chest freezer?
  expect_changes: {}
  expect_response:
  - '18'
  - '-18'
  - eighteen
- sentences:
  - Is the dishwasher leaking?
  expect_changes: {}
  expect_response:
  - 'no'
  - dry
- sentences:
  - How many things are on the honey-do list?
  expect_changes: {}
  expect_response:
  - '3'
  - three
- sentences:
  - Are both nightstands on?
  expect_changes: {}
  expect_response:
  - 'no'
  - "off"
  - only
- sentences:
  - What mode is the Ecobee in?
  expect_changes: {}
  expect_response:
  - cool
  - cooling
- sentences:
  - How fast is the great room ceiling fan going?
  expect_changes: {}
  expect_response:
  - '50'
  - fifty
  - half
  - medium
