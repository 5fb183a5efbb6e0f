# Model-written.
---
category: no-change
tests:
- sentences:
  - I'd rather you didn't switch the television off
  expect_changes: {}
- sentences:
  - Geoff, did you take your tablets?
  expect_changes: {}
- sentences:
  - Send the stairlift down
  expect_changes: {}
- sentences:
  - Put the heating up to two hundred and ten
  expect_changes: {}
- sentences:
  - Switch the light on in the attic
  expect_changes: {}
- sentences:
  - Our Karen has her heating on twenty-four all day
  expect_changes: {}
- sentences:
  - Keep the front door locked, please
  expect_changes: {}
