# Model-written.
---
category: no-change
tests:
- sentences:
  - Don't you dare turn on the Hatch light
  expect_changes: {}
- sentences:
  - Mason says he turned off the Xbox an hour ago
  expect_changes: {}
- sentences:
  - Turn on the sunroom fan
  expect_changes: {}
- sentences:
  - Set the box fan to negative twenty percent
  expect_changes: {}
- sentences:
  - What's seventeen times twelve?
  expect_changes: {}
- sentences:
  - Preheat the oven to four twenty-five
  expect_changes: {}
- sentences:
  - I didn't ask you to open the garage door
  expect_changes: {}
- sentences:
  - If the dryer is running, never mind, I'll go look myself
  expect_changes: {}
