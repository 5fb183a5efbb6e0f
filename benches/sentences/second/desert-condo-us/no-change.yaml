# Model-written.
---
category: no-change
tests:
- sentences:
  - Let's not turn on the misters today
  expect_changes: {}
- sentences:
  - My sister's place has the same bistro lights
  expect_changes: {}
- sentences:
  - Turn on the wine cellar lights
  expect_changes: {}
- sentences:
  - Put the solar shades at a thousand percent
  expect_changes: {}
- sentences:
  - Recommend a good taco place
  expect_changes: {}
- sentences:
  - Turn on the pool heater
  expect_changes: {}
- sentences:
  - Make the sofa lamp green
  expect_changes: {}
- sentences:
  - If it's below twenty degrees outside, turn off the AC
  expect_changes: {}
