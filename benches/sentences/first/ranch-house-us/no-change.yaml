# Model-written.
---
category: no-change
tests:
- sentences:
  - Do not open the small garage door
  expect_changes: {}
- sentences:
  - I already turned the pool pump off once today
  expect_changes: {}
- sentences:
  - Turn on the hot tub
  expect_changes: {}
- sentences:
  - Put the island pendants at 250 percent
  expect_changes: {}
- sentences:
  - How long do you boil corn on the cob?
  expect_changes: {}
- sentences:
  - Close the basement blinds
  expect_changes: {}
- sentences:
  - No need to lock the patio door, the kids are still outside
  expect_changes: {}
- sentences:
  - Start the coffee maker, actually no, forget it
  expect_changes: {}
