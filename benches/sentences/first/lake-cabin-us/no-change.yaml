# Model-written.
---
category: no-change
tests:
- sentences:
  - Please don't shut off the main water
  expect_changes: {}
- sentences:
  - Grandpa used to light the fireplace every morning
  expect_changes: {}
- sentences:
  - Turn on the boathouse lights
  expect_changes: {}
- sentences:
  - Open the skylight to 140 percent
  expect_changes: {}
- sentences:
  - What kind of bait works for walleye?
  expect_changes: {}
- sentences:
  - Start the snowblower
  expect_changes: {}
- sentences:
  - I wonder whether we should buy new dock lights
  expect_changes: {}
- sentences:
  - Never unlock the side door for strangers
  expect_changes: {}
