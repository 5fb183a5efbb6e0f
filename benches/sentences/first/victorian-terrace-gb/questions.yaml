# Model-written.
---
category: question
tests:
- sentences:
  - Did I leave the towel rail on?
  expect_changes: {}
  expect_response:
  - 'yes'
- sentences:
  - How cold is it in Poppy's room?
  expect_changes: {}
  expect_response:
  - '16'
  - sixteen
- sentences:
  - What's the heating set to at the moment?
  expect_changes: {}
  expect_response:
  - '19'
  - nineteen
- sentences:
  - Is the back door shut?
  expect_changes: {}
  expect_response:
  - 'yes'
  - closed
  - shut
- sentences:
  - Have we got any windows open?
  expect_changes: {}
  expect_response:
  - 'yes'
  - bedroom
- sentences:
  - How much battery has the front door got left?
  expect_changes: {}
  expect_response:
  - '34'
- sentences:
  - What have we got on the shopping list?
  expect_changes: {}
  expect_response:
  - crumpets
- sentences:
  - How many lights are on downstairs?
  expect_changes: {}
  expect_response:
  - '3'
  - three
- sentences:
  - Which lights are still on upstairs?
  expect_changes: {}
  expect_response:
  - bedside
  - Poppy's
- sentences:
  - How humid has it got in the bathroom?
  expect_changes: {}
  expect_response:
  - '81'
- sentences:
  - Is Poppy's night light on?
  expect_changes: {}
  expect_response:
  - 'no'
  - "off"
- sentences:
  - Are all the kitchen lights off?
  expect_changes: {}
  expect_response:
  - 'no'
  - spots
- sentences:
  - What's Henrietta up to?
  expect_changes: {}
  expect_response:
  - docked
  - dock
  - charging
