# Model-written.
---
category: question
tests:
- sentences:
  - Have we locked the French doors?
  expect_changes: {}
  expect_response:
  - 'no'
  - unlocked
- sentences:
  - Could you tell me the temperature in the conservatory?
  expect_changes: {}
  expect_response:
  - '27'
- sentences:
  - Is the electric fire switched off?
  expect_changes: {}
  expect_response:
  - 'yes'
  - "off"
- sentences:
  - How much electricity is the smart meter showing?
  expect_changes: {}
  expect_response:
  - '385'
- sentences:
  - What was on the odd jobs list?
  expect_changes: {}
  expect_response:
  - plumber
- sentences:
  - Do you know if the pond pump is on?
  expect_changes: {}
  expect_response:
  - 'yes'
- sentences:
  - Which window is open?
  expect_changes: {}
  expect_response:
  - bedroom
- sentences:
  - Are any batteries running low?
  expect_changes: {}
  expect_response:
  - 'yes'
  - conservatory
- sentences:
  - How cold is the fridge?
  expect_changes: {}
  expect_response:
  - '4'
  - four
- sentences:
  - How many doors are locked?
  expect_changes: {}
  expect_response:
  - '1'
  - one
- sentences:
  - Whose lamp is on in the bedroom?
  expect_changes: {}
  expect_response:
  - Geoff
  - Geoff's
- sentences:
  - Are the roof blinds all open?
  expect_changes: {}
  expect_response:
  - 'yes'
  - both
- sentences:
  - Is it dry under the sink?
  expect_changes: {}
  expect_response:
  - 'yes'
  - dry
