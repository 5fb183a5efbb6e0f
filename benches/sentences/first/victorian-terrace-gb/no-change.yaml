# Model-written.
---
category: no-change
tests:
- sentences:
  - Don't put the kettle on just yet
  expect_changes: {}
- sentences:
  - Nan always leaves the big light on
  expect_changes: {}
- sentences:
  - Turn the conservatory lights on
  expect_changes: {}
- sentences:
  - Set the heating to ninety-five degrees Celsius
  expect_changes: {}
- sentences:
  - Who won the cricket yesterday?
  expect_changes: {}
- sentences:
  - Make the hall pendant purple
  expect_changes: {}
- sentences:
  - If the back door's open, switch the towel rail off
  expect_changes: {}
